# SOURCE TARGET: a source that ends in a slash stands for what is in it.
_b_copy() {
  case $1 in
    */)
      [ -d "$1" ] || { printf 'berth: error: %s is not a folder\n' "$1" >&2; return 1; }
      for _b_entry in "$1"* "$1".[!.]* "$1"..?*; do
        case ${_b_entry##*/} in .condor_scratch.* | .job.ad | .job.end) continue ;; esac
        [ ! -e "$_b_entry" ] || _b_copy "$_b_entry" "$2/${_b_entry##*/}" || return
      done
      ;;
    *)
      [ -d "${2%/*}/" ] || command -p mkdir -p "${2%/*}" || return
      if [ -d "$1" ]; then command -p cp -RLpf "$1/." "$2"; else command -p cp -Lpf "$1" "$2"; fi
      ;;
  esac
}

_b_bring() {
  _b_copy "$1" "$2" || { _b_status=1; _b_finish; }
}

_b_bring_program() {
  _b_bring "$1" "$2"
  [ -x "$2" ] || command -p chmod u+x "$2"
}

# Notes what was brought. Copies keep their times, so one that the job changes is no older than its ad.
_b_enter() {
  cd "$_b_scratch" || { _b_status=1; _b_finish; }
  unset OLDPWD
  export _CONDOR_JOB_IWD="$_b_scratch"
  _b_brought=/
  for _b_name in * .[!.]* ..?*; do _b_brought=$_b_brought$_b_name/; done
}

_b_return() {
  _b_copy "$1" "$2" || _b_keep=1
}

# [NAME TARGET]...: returns each new or changed file, but no folder.
_b_return_new() {
  for _b_name in * .[!.]* ..?*; do
    [ -f "$_b_name" ] || continue
    case $_b_name in .job.ad | .job.end) continue ;; esac
    case $_b_brought in */"$_b_name"/*) [ .job.ad -nt "./$_b_name" ] && continue ;; esac
    _b_return_named "$@"
  done
}

_b_return_named() {
  while [ $# -gt 0 ] && [ "$1" != "$_b_name" ]; do shift 2; done
  _b_return "./$_b_name" "${2-$_b_home/$_b_name}"
}

