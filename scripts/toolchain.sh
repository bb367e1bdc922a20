# shellcheck shell=bash
# Finds what building Berth takes, and installs what is missing. Source it, then call
# require_toolchain, which exports JAVA_HOME, PATH, CC and MAVEN_OPTS or fails with the line to type.
#
# It runs in front of users' jobs, so it leaves standard input and output alone.
#
# BERTH_JDK_PATH replaces the colon-separated system folders whose children may be JDKs.

require_toolchain() {
  local cache=${XDG_CACHE_HOME:-${HOME:-}/.cache}/berth/toolchain-$HOSTTYPE
  local sdkman=${SDKMAN_DIR:-${HOME:-}/.sdkman}/candidates
  local jdk maven compiler old_maven missing IFS=$' \t\n'
  _toolchain_find </dev/null
  if [[ -n $missing ]]; then
    _toolchain_install </dev/null >&2 || return 1
  fi

  export JAVA_HOME=$jdk CC=$compiler
  [[ $maven -ef $(type -P mvn) ]] || PATH=${maven%/*}:$PATH
  [[ $jdk/bin/java -ef $(type -P java) ]] || PATH=$jdk/bin:$PATH
  export PATH
  # Maven's own libraries make Java 25 print warnings without these.
  local quiet='--enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow'
  [[ ${MAVEN_OPTS:-} == *"$quiet"* ]] || export MAVEN_OPTS="$quiet${MAVEN_OPTS:+ $MAVEN_OPTS}"
}

# Finding. These functions set require_toolchain's variables.

_toolchain_find() {
  jdk='' maven='' compiler='' old_maven='' missing=''
  _toolchain_find_jdk || missing+=' jdk'
  _toolchain_find_maven || missing+=' maven'
  _toolchain_find_compiler || missing+=' compiler'
}

_toolchain_find_jdk() {
  local javac folders folder candidate
  _toolchain_take_jdk "${JAVA_HOME:-}" && return
  if javac=$(type -P javac); then
    javac=$(readlink -f "$javac")
    _toolchain_take_jdk "${javac%/bin/javac}" && return
  fi
  IFS=: read -ra folders <<<"${BERTH_JDK_PATH-/usr/lib/jvm:/usr/lib64/jvm:/usr/java:/opt:/opt/java}"
  for folder in ${folders[@]+"${folders[@]}"} "$sdkman/java" "${HOME:-}/.jdks"; do
    for candidate in "$folder"/*; do
      _toolchain_take_jdk "$candidate" && return
    done
  done
  [[ -e $cache/jdk/.complete ]] && _toolchain_take_jdk "$cache/jdk/lib/jvm"
}

_toolchain_take_jdk() {
  [[ -n $1 && -x $1/bin/javac && -r $1/release ]] || return 1
  local line
  while read -r line || [[ -n $line ]]; do
    if [[ $line == JAVA_VERSION=\"25[.\"]* ]]; then
      jdk=$1
      return
    fi
  done <"$1/release"
  return 1
}

_toolchain_find_maven() {
  _toolchain_take_maven "$(type -P mvn)" ||
    _toolchain_take_maven "${MAVEN_HOME:+$MAVEN_HOME/bin/mvn}" ||
    _toolchain_take_maven "$sdkman/maven/current/bin/mvn" ||
    { [[ -e $cache/maven/.complete ]] && _toolchain_take_maven "$cache/maven/opt/maven/bin/mvn"; }
}

# Asking Maven its version starts a JVM, so the one that passed is remembered.
_toolchain_take_maven() {
  [[ -x $1 ]] || return 1
  local memory=$cache/checked-maven
  if [[ -n $jdk && ! ($memory -nt $1 && -r $memory && $(<"$memory") == "$1") ]]; then
    if [[ $(JAVA_HOME=$jdk "$1" -B -v 2>/dev/null) =~ Maven\ (2\.|3\.[0-7]\.) ]]; then
      old_maven=$1
      return 1
    fi
    { mkdir -p "$cache" && echo "$1" >"$memory"; } 2>/dev/null || true
  fi
  maven=$1
}

_toolchain_find_compiler() {
  local candidate
  # CC may carry arguments, as in "ccache gcc".
  for candidate in "${CC:-}" cc gcc clang; do
    if type -P "$candidate" >/dev/null || type -P "${candidate%% *}" >/dev/null; then
      compiler=$candidate
      return
    fi
  done
  [[ -e $cache/compiler/.complete && -x $cache/compiler/bin/gcc ]] && compiler=$cache/compiler/bin/gcc
}

# Installing.

_toolchain_install() {
  local manager='' install='' query='' jdk_package='' compiler_packages=gcc micromamba before=''
  _toolchain_find_manager
  _toolchain_find_micromamba

  local declined=''
  # A JDK lets us ask Maven its version, which can add Maven to the list: go on while it changes.
  while [[ -n $missing && $missing != "$before" ]]; do
    before=$missing
    if [[ $(id -u) == 0 ]]; then
      _toolchain_install_packages
      _toolchain_install_from_conda_forge
    elif sudo -n true 2>/dev/null; then
      _toolchain_install_packages sudo -n
      _toolchain_install_from_conda_forge
    else
      # What needs no password comes first.
      _toolchain_install_from_conda_forge
      if _toolchain_has_terminal && type -P sudo >/dev/null; then
        _toolchain_install_packages sudo
      fi
    fi
  done
  [[ -n $missing ]] || return 0

  echo "berth: building needs $(_toolchain_names "$missing"). Type this, then try again:"
  echo "  $(_toolchain_line_to_type)"
  return 1
}

_toolchain_find_micromamba() {
  micromamba=$(type -P micromamba "${HOME:-}/.local/bin/micromamba") || true
  micromamba=${micromamba%%$'\n'*}
}

_toolchain_find_manager() {
  if type -P apt-get >/dev/null; then
    manager=apt-get install='install -y' query='apt-cache show'
    jdk_package=openjdk-25-jdk-headless compiler_packages='gcc libc6-dev'
  elif type -P dnf >/dev/null; then
    manager=dnf install='install -y' query='dnf -q list' jdk_package=java-25-openjdk-devel
  elif type -P zypper >/dev/null; then
    manager=zypper install='install -y' query='zypper -q search -x' jdk_package=java-25-openjdk-devel
  elif type -P pacman >/dev/null; then
    manager=pacman install='-S --needed --noconfirm' query='pacman -Si' jdk_package=jdk25-openjdk
  fi
}

# Prints the system's packages for one tool, or fails if it has none that would do.
_toolchain_packages() {
  [[ -n $manager ]] || return 1
  case $1 in
    jdk)
      # A manager that does not know Maven either has not fetched its lists yet.
      { $query "$jdk_package" || ! $query maven; } &>/dev/null && echo "$jdk_package"
      ;;
    maven) [[ $old_maven != /usr/bin/mvn && $old_maven != /bin/mvn ]] && echo maven ;;
    compiler) echo "$compiler_packages" ;;
  esac
}

# The arguments are the command that makes us root, if any.
_toolchain_install_packages() {
  local tool tools='' packages groups=()
  for tool in $missing; do
    if packages=$(_toolchain_packages "$tool"); then
      tools+=" $tool"
      groups+=("$packages")
    fi
  done
  [[ -n $tools ]] || return 0
  _toolchain_agreed "$manager" "$tools" "with ${1:+sudo }$manager (${groups[*]})" || return 0
  if [[ $* == sudo ]] && ! sudo -v; then
    declined+=" $manager"
    return 0
  fi
  [[ $manager != apt-get ]] || "$@" apt-get -qq update || true
  # One tool at a time, so that a package the system lacks does not cost the others.
  for packages in "${groups[@]}"; do
    # shellcheck disable=SC2086
    "$@" env DEBIAN_FRONTEND=noninteractive "$manager" $install $packages || true
  done
  _toolchain_find
}

_toolchain_install_from_conda_forge() {
  [[ -n $missing && -n $micromamba ]] || return 0
  _toolchain_agreed micromamba "$missing" "from conda-forge into $cache" || return 0
  local tool
  for tool in $missing; do
    (
      # Commands started together must not build the same folder at once.
      mkdir -p "$cache" && exec 9>"$cache/lock" || exit
      flock 9 2>/dev/null || true
      "_toolchain_find_$tool" && exit
      rm -rf "${cache:?}/$tool"
      _toolchain_conda_command "$tool"
      "${REPLY[@]}" && : >"$cache/$tool/.complete"
    ) || true
  done
  _toolchain_find
}

# A folder for each tool keeps conda's other programs off PATH.
_toolchain_conda_command() {
  REPLY=("$micromamba" create -q -y -r "$cache/micromamba" -p "$cache/$1" --override-channels -c conda-forge)
  case $1 in
    jdk) REPLY+=(openjdk=25) ;;
    maven) REPLY+=(--no-deps maven=3) ;;
    compiler) REPLY+=(gcc) ;;
    mpich) REPLY+=(mpich) ;;
    postgres) REPLY+=(postgresql) ;;
    kubernetes) REPLY+=(kubernetes-server=1.34 kubernetes-client=1.34 etcd) ;;
    clients) REPLY+=(python=3.12 submitit=1.5 dask-jobqueue=0.9) ;;
  esac
}

_toolchain_line_to_type() {
  local tool packages all='' root='sudo '
  [[ $(id -u) != 0 ]] || root=''
  for tool in $missing; do
    if ! packages=$(_toolchain_packages "$tool"); then
      _toolchain_micromamba_line
      return
    fi
    all+=" $packages"
  done
  [[ $manager != apt-get ]] || printf '%s' "${root}apt-get update && "
  echo "$root$manager $install$all"
}

_toolchain_micromamba_line() {
  if [[ -z $micromamba ]]; then
    echo 'bash <(curl -fsSL https://micro.mamba.pm/install.sh)   # micromamba, which needs no root'
    return
  fi
  local tool line=''
  for tool in $missing; do
    _toolchain_conda_command "$tool"
    line+="${line:+ && }$(printf '%q ' "${REPLY[@]}")&& touch $(printf %q "$cache/$tool/.complete")"
  done
  echo "$line"
}

_toolchain_has_terminal() {
  [[ -t 2 ]] && { : </dev/tty; } 2>/dev/null
}

# Takes the installer, the tools and how they would be installed.
_toolchain_agreed() {
  [[ "$declined " != *" $1 "* ]] || return 1
  if ! _toolchain_has_terminal; then
    echo "berth: installing $(_toolchain_names "$2") $3"
    return
  fi
  local answer
  read -rp "berth: building needs $(_toolchain_names "$2"). Install $3? [Y/n] " answer </dev/tty || answer=n
  [[ -z $answer || $answer == [Yy]* ]] && return
  declined+=" $1"
  return 1
}

_toolchain_names() {
  local names=${1# }
  names=${names// /,}
  [[ $names != *,* ]] || names="${names%,*} and ${names##*,}"
  names=${names//,/, }
  names=${names/jdk/JDK 25}
  names=${names/maven/Maven 3.8 or newer}
  echo "${names/compiler/a C compiler}"
}
