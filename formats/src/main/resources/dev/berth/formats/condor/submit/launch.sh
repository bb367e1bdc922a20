#!/bin/sh
# Written by condor_submit. Names start with _b_ so as to leave the job's own variables alone.
_b_cluster=$SLURM_ARRAY_JOB_ID _b_proc=$SLURM_ARRAY_TASK_ID _b_status=0 _b_signal='' _b_stopped='' _b_keep=''

# FOLDER AD: makes the scratch folder in FOLDER, and sets HTCondor's variables in place of Slurm's.
_b_prepare() {
  trap '_b_stopped=1' HUP INT TERM
  _b_home=$PWD _b_scratch=$1/.condor_scratch.$_b_cluster.$_b_proc.$$
  command -p mkdir -m 700 "$_b_scratch" || exit 1
  printf 'ClusterId = %s\nProcId = %s\n%s\n' "$_b_cluster" "$_b_proc" "$2" >"$_b_scratch/.job.ad"
  export _CONDOR_SCRATCH_DIR="$_b_scratch" _CONDOR_JOB_AD="$_b_scratch/.job.ad" _CONDOR_JOB_IWD="$PWD" \
    _CONDOR_SLOT=slot1 TMPDIR="${TMPDIR-$_b_scratch}" TMP="${TMP-$_b_scratch}" TEMP="${TEMP-$_b_scratch}"
  _b_rest=${BERTH_GPU_UUIDS:-$SLURM_JOB_GPUS}, _b_gpus=''
  while [ -n "${_b_rest#,}" ]; do
    _b_gpu=${_b_rest%%,*} _b_rest=${_b_rest#*,}
    case $_b_gpu in
      GPU-*) _b_gpu=${_b_gpu#GPU-} _b_gpu=GPU-${_b_gpu%%-*} ;;
      [0-9] | [0-9][0-9]) _b_gpu=CUDA$_b_gpu ;;
    esac
    _b_gpus=${_b_gpus:+$_b_gpus,}$_b_gpu
  done
  unset _CONDOR_AssignedGPUs
  [ -z "$_b_gpus" ] || export _CONDOR_AssignedGPUs="$_b_gpus"
  # Libraries that saw these would take the job for one of Slurm's.
  unset SLURM_ARRAY_JOB_ID SLURM_ARRAY_TASK_COUNT SLURM_ARRAY_TASK_ID SLURM_ARRAY_TASK_MAX SLURM_ARRAY_TASK_MIN \
    SLURM_ARRAY_TASK_STEP SLURM_CLUSTER_NAME SLURM_CPUS_ON_NODE SLURM_GPUS_ON_NODE SLURM_GTIDS SLURM_JOBID \
    SLURM_JOB_ACCOUNT SLURM_JOB_CPUS_PER_NODE SLURM_JOB_END_TIME SLURM_JOB_GID SLURM_JOB_GPUS SLURM_JOB_ID \
    SLURM_JOB_NAME SLURM_JOB_NODELIST SLURM_JOB_NUM_NODES SLURM_JOB_PARTITION SLURM_JOB_QOS SLURM_JOB_START_TIME \
    SLURM_JOB_UID SLURM_JOB_USER SLURM_LOCALID SLURM_NNODES SLURM_NODEID SLURM_NODELIST SLURM_PROCID \
    SLURM_RESTART_COUNT SLURM_TASKS_PER_NODE SLURM_TASK_PID
}

# COMMAND...: a shell's status cannot tell exit 137 from signal 9, but only the signal makes it print a remark.
_b_run() {
  [ -z "$_b_stopped" ] || _b_finish
  { (exec "$@" 2>&3 3>&-); _b_status=$?; } 3>&2 2>"$_b_scratch/.job.end"
  if [ "$_b_status" -gt 128 ] && [ -s "$_b_scratch/.job.end" ]; then _b_signal=$((_b_status - 128)); fi
  [ -z "$_b_stopped" ] || _b_finish
}

# Removes the scratch folder, and ends as the job did.
_b_finish() {
  trap '' HUP INT TERM
  cd /
  if [ -n "$_b_keep" ] && [ -z "$_b_stopped" ]; then
    _b_kept=$_b_home/condor_scratch.$_b_cluster.$_b_proc
    [ ! -e "$_b_kept" ] && command -p mv "$_b_scratch" "$_b_kept" || _b_kept=$_b_scratch
    printf 'berth: error: not every output was copied back; the scratch folder is kept as %s\n' "$_b_kept" >&2
    [ "$_b_status" != 0 ] || _b_status=1
  elif ! command -p rm -rf "$_b_scratch" 2>/dev/null; then
    command -p chmod -R u+rwX "$_b_scratch" && command -p rm -rf "$_b_scratch"
  fi
  trap - HUP INT TERM
  if [ -n "$_b_signal" ]; then
    ulimit -c 0
    kill "-$_b_signal" $$
  fi
  exit "$_b_status"
}

