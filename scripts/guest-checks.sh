#!/bin/busybox sh
# The first process of the guest that scripts/guest-test boots.
[ $$ = 1 ] || { echo "this runs only in the guest: use scripts/guest-test" >&2; exit 2; }
/bin/busybox --install -s /bin
mount -t proc none /proc
mount -t sysfs none /sys
mount -t devtmpfs none /dev
mount -t cgroup2 none /sys/fs/cgroup
hostname guest
echo '127.0.0.1 localhost guest' >/etc/hosts
echo 'root:x:0:0::/:/bin/sh' >/etc/passwd
export PATH=/opt/berth/compat/bin:/bin BERTH_HOME=/tmp/home BERTH_NVML_LIBRARY=/opt/nvml.so
cd /tmp

# Three cards, whose major number no driver has.
for n in 0 1 2; do mknod /dev/nvidia$n c 60 $n; done
printf 'pci=0000:%s:00.0 name=%s cpus=%s\n' 3b A30 0-1 5e T4 2-3 86 T4 2-3 >/opt/nvml.so.scenario
cat >cards <<'END'
#!/bin/sh
for n in 0 1 2; do cat /dev/nvidia$n 2>&1 | grep -q 'not permitted' || printf $n; done
echo " $CUDA_VISIBLE_DEVICES $SLURM_JOB_GPUS"
END
chmod +x cards

failed=0
check() {
  said=$(eval "$3" 2>&1 </dev/null)
  case $said in
    $2) echo "ok: $1" ;;
    *) echo "FAILED: $1: $said"; failed=1 ;;
  esac
}
await() { for _ in $(seq 120); do eval "$1" && return; sleep 1; done; }
restart() { kill -KILL "$(cat $BERTH_HOME/daemon.pid)"; sleep 2; berth up; }

# As systemd delegates one. This shell is in it too, so Berth has to move it aside.
unit=/sys/fs/cgroup/berth.scope
echo '+cpuset +memory' >/sys/fs/cgroup/cgroup.subtree_control
mkdir $unit
echo 1 >$unit/cgroup.procs
berth up

check 'two sockets are found' '2:2:1' 'sinfo -h -o %z'
check 'everything is enforced' '*cgroup v2: CPUs, memory, devices and processes.' 'berth hosts'
check 'a job cannot leave the CPUs beside its cards' '*2-3' \
  'srun -c2 --gpus=t4:2 taskset f grep Cpus_allowed_list /proc/self/status'
check 'other cards are hidden, and the rest renumbered' '12 0,1 1,2' 'srun --gpus=t4:2 ./cards'
check 'a job without cards reaches none' '  ' 'srun ./cards'
check 'a job that overruns its memory is told' '*oom_kill event*the 32M*' 'srun --mem=32M dd if=/dev/zero of=/dev/null bs=200M count=1'
check 'and ends as out of memory' 'OUT_OF_MEMORY' 'sacct -nXP -o State -j 4'

sbatch --gpus=t4:1 --mem=64M --wrap='(setsid sleep 3000 & echo $! >orphan); echo $PPID >shepherd; sleep 3000'
await '[ -s shepherd ]'
restart
check 'a new daemon finds the cgroup' '1 0 1' 'berth shell 5 ./cards'
check 'and gives a step the same memory limit' '*oom_kill event*the 64M*' 'berth shell 5 dd if=/dev/zero of=/dev/null bs=200M count=1'
kill -KILL "$(cat shepherd)"
await '[ -z "$(squeue -h -t R,CG)" ]'
check 'no process outlives a killed shepherd' '' 'grep -s "^State:.[^Z]" /proc/$(cat orphan)/status'
check 'no job leaves a cgroup' "$unit/berth-daemon" 'ls -d $unit/berth-*'

if [ $failed = 0 ]; then echo 'all checks passed'; else tail -30 $BERTH_HOME/daemon.log; fi
poweroff -f
