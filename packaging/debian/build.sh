# shellcheck shell=bash disable=SC2154
# The Debian half of scripts/package, whose variables it uses. It needs none of Debian's tools, so it runs anywhere.

debian_architecture() {
  uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/; s/ppc64le/ppc64el/'
}

# Which libraries the runtime takes from the system depends on who built the JDK.
debian_depends() {
  local libraries glibc needed
  mapfile -d '' libraries < <(find "$tree" -type f \( -name '*.so' -o -path "$tree/runtime/bin/*" -o -path "$tree/libexec/*" \) -print0)
  glibc=$(grep -aoh 'GLIBC_2\.[0-9]\+' "${libraries[@]}" "$tree/bin/berth" | sort -uV | tail -n 1)
  needed=$(ldd "${libraries[@]}" 2>/dev/null) || true
  printf 'libc6 (>= %s)' "${glibc#GLIBC_}"
  [[ $needed != *libz.so* ]] || printf ', zlib1g'
  [[ $needed != *libstdc++.so* ]] || printf ', libstdc++6'
  [[ $needed != *libgcc_s.so* ]] || printf ', libgcc-s1'
}

lay_out_deb() {
  local usr=$1/usr
  mkdir -p "$usr"/{bin,lib/berth,lib/systemd/system,share/lintian/overrides}
  cp -al "$tree"/{bin,compat,lib,libexec,runtime} "$usr/lib/berth"
  ln -s ../lib/berth/bin/berth "$usr/bin/berth"
  cp packaging/*.service "$usr/lib/systemd/system"
  cp -R "$tree"/share/{bash-completion,doc,fish,man,zsh} "$usr/share"
  mv "$usr"/share/zsh/{site-functions,vendor-completions}
  cp packaging/debian/lintian-overrides "$usr/share/lintian/overrides/berth"
  cp packaging/debian/copyright "$usr/share/doc/berth"
  printf 'berth (%s) stable; urgency=medium\n\n  * Berth %s.\n\n -- %s  %s\n' "$version" "$version" \
    "$(sed -n 's/^Maintainer: //p' packaging/debian/control)" "$(date -Rud "@$moment")" |
    gzip -9n >"$usr/share/doc/berth/changelog.gz"
}

write_control() {
  local data=$1 control=$2 script
  mkdir "$control"
  sed "s/@VERSION@/$version/; s/@ARCHITECTURE@/$(debian_architecture)/; s/@DEPENDS@/$(debian_depends)/
    s/@SIZE@/$(du -sk --apparent-size "$data" | cut -f1)/" packaging/debian/control >"$control/control"
  for script in postinst prerm postrm; do
    cat packaging/debian/{daemon.sh,"$script"} >"$control/$script"
    chmod 755 "$control/$script"
  done
  (cd "$data" && find usr -type f -print0 | LC_ALL=C sort -z | xargs -0 md5sum) >"$control/md5sums"
}

# A .deb is an ar archive of three files.
make_deb() {
  local folder=$1 name member size data=data.tar.gz compress=(gzip -n)
  name=berth_${version}_$(debian_architecture).deb
  # xz would save a seventh of the size, and take several times as long to make and to install.
  if $quick; then data=data.tar compress=(cat); fi
  write_control "$folder/data" "$folder/control"
  echo 2.0 >"$folder/debian-binary"
  archive -C "$folder/control" . | gzip -9n >"$folder/control.tar.gz"
  archive -C "$folder/data" . | "${compress[@]}" >"$folder/$data"
  {
    echo '!<arch>'
    for member in debian-binary control.tar.gz "$data"; do
      size=$(stat -c %s "$folder/$member")
      printf '%-16s%-12s%-6s%-6s%-8s%-10s`\n' "$member" "$moment" 0 0 100644 "$size"
      cat "$folder/$member"
      if ((size % 2)); then echo; fi
    done
  } >"$work/$name"
  mv "$work/$name" "$out"
  echo "$out/$name"
}
