#!/bin/sh
# Submits the same files to whichever condor_submit is on PATH, in an empty folder, and prints what the jobs saw.
# scripts/condor-transcript keeps HTCondor's output as htcondor-25.14.txt, and BesideCondorIT compares Berth's with it.
export LC_ALL=C SUBMITTERS=inherited SUBMITTED_TOO=second
top=$PWD

cat >show.sh <<'END'
#!/bin/sh
for word; do printf '[%s]' "$word"; done
echo
env | grep -E '^(MY_|SUBMIT|SLURM_|BATCH_SYSTEM|(OMP|MKL|OPENBLAS)_NUM_THREADS)' | sort
[ "$TMPDIR" = "$_CONDOR_SCRATCH_DIR" ] && [ -w "$TMPDIR" ] || echo 'no scratch folder'
grep -E '^(ProcId|RequestCpus|RequestMemory|RequestGPUs|Flavour) =' "$_CONDOR_JOB_AD" | sort
echo "GPUs: $(echo "$_CONDOR_AssignedGPUs" | sed s/10000// | tr , " " | wc -w)"
END
cat >work.sh <<'END'
#!/bin/sh
[ "$PWD" = "$_CONDOR_SCRATCH_DIR" ] && echo 'in scratch' || echo "in ${PWD##*/}"
find . -type f ! -path './.*' ! -name '_condor_*' ! -name 'job.*' ! -name submitted | sort
cat
eval "$1"
END
chmod +x show.sh work.sh

# NAME [ARGUMENT...]: submits standard input, after lines that every case has, from a folder with a few inputs.
submit() {
  mkdir -p "$top/$1/data/deep" "$top/$1/run0" && cd "$top/$1" || exit 1
  names="$names $1"
  shift
  for file in a.dat b.dat data/c.txt data/deep/d.txt; do echo "$file" >$file; done
  printf 'x 1\ny, 2 and more\nz\n' >rows.txt
  echo 'included = from another file' >more.inc
  { printf 'executable = ../show.sh\nlog = %s/job.log\noutput = job.$(Process).out\nrequest_memory = 64\n' "$PWD"; cat; } >job.sub
  condor_submit -terse job.sub "$@" >submitted 2>/dev/null || echo refused >submitted
}

submit old-syntax <<'END'
Arguments = one \"two\"   'three four' #five 100% $HOME `id` a\b
environment = MY_A=1;MY_B=two words; MY_C="quoted"
queue
END
submit new-syntax <<'END'
arguments = "one ""two"" 'three  four' 'it''s' '' a'b c'd \
   * $(DOLLAR)(id) -n"
environment = "MY_A=1 MY_B='two words' MY_C=""x"" MY_D='it''s' MY_E= MY_F=a=b;c OMP_NUM_THREADS=7"
queue
END
submit getenv <<'END'
getenv = true
environment = "SUBMITTED_TOO=mine"
queue
END
submit getenv-list <<'END'
getenv = submit*, !*TOO
queue
END
submit macros <<'END'
path = /x/y/z.tar.gz
n = 3 * 2
real = 2.5
list = a, b, c
text = abcdef
text = $(text)g
late = $(later)
later = at last
which = te
include : more.inc
include ifexist : none.inc
if defined nothing
  branch = first
elif $(real)
  branch = second
else
  branch = third
endif
if version >= 9.0
  branch = $(branch)-new
endif
arguments = $Fp(path) $Fd(path) $Fdd(path) $Fdb(path) $Fn(path) $Fx(path) $Fxb(path) $Fnx(path) $BASENAME(path) \
  $INT(n) $INT(n,%03d) $INT(real) $REAL(real) $REAL(real,%.2f) $CHOICE(1,list) $CHOICE(Step,x,y) \
  $SUBSTR(text,-2) $SUBSTR(text,1,-1) $SUBSTR(text,2,2) <$(nothing)> $(nothing:fallback) $(LATE) $($(which)xt) \
  $ENV(SUBMITTERS) $ENV(NOTHING) $ENV(NOTHING:else) $(included) $(branch) $(Process) $(Step)
queue 2
END
submit cluster <<'END'
executable = /bin/sh
environment = "MY_ID=$(Cluster).$(Process)"
+Mine = $(ClusterId) + 0
arguments = "-c 'grep -q ""^ClusterId = $0$"" $_CONDOR_JOB_AD && [ $MY_ID = $0.0 ] && echo agreed' $(Cluster)"
queue
END
submit resources <<'END'
request_cpus = 1 + 1
request_memory = 0.25 GB
request_disk = 1M
request_gpus = 2
gpus_minimum_capability = 7.5
require_gpus = GlobalMemoryMb > 20000 || Capability > 99
requirements = OpSys == "LINUX" && TARGET.Memory > RequestMemory
rank = Memory
+Flavour = "mild"
queue
END
items='arguments = $(Item) $(ItemIndex) $(Row) $(Step) $(first) <$(second)>'
for form in 'in:2 in (a b, c)' 'slice:first in [1::2] a b c d' 'from:first, second from rows.txt' \
  'matching:matching *.dat dat*' 'files:first matching files [-1:] *.dat dat*' 'dirs:matching dirs *.dat dat*' \
  'inline:first second from [:2] (
    p q r
    # passed over
    s,t
    u v
  )'; do
  submit "queue-${form%%:*}" <<END
$items
queue ${form#*:}
END
done
submit command-line early=before -append 'late = after' -batch-name named -queue 2 in x <<'END'
late = overridden
arguments = $(early) $(late) $(Item) $(batch_name:named)
END
submit in-place <<'END'
executable = ../work.sh
initialdir = run$(Process)
input = ../a.dat
arguments = "'echo made >made.txt; exit 3'"
queue
END
submit staged <<'END'
executable = ../work.sh
should_transfer_files = YES
transfer_input_files = a.dat, b.dat, data/deep, data/c.txt
transfer_output_remaps = "moved.txt = run0/arrived.txt"
arguments = "'sleep 1; echo changed >>a.dat; echo 1 >new.txt; echo 2 >moved.txt; mkdir left; echo 3 >left/behind'"
queue
END
submit listed <<'END'
executable = ../work.sh
should_transfer_files = YES
transfer_input_files = data/
transfer_output_files = whole, parts/, sub/one.txt
arguments = "'mkdir whole parts sub; echo 1 >whole/w; echo 2 >parts/p; echo 3 >sub/one.txt; echo 4 >unlisted'"
queue
END
submit paths-kept <<'END'
executable = ../work.sh
should_transfer_files = YES
preserve_relative_paths = true
transfer_input_files = data/deep/d.txt
transfer_output_files = sub/one.txt
arguments = "'mkdir sub; echo 1 >sub/one.txt'"
queue
END
submit endings <<'END'
executable = /bin/sh
transfer_executable = false
should_transfer_files = YES
arguments = "-c '$(end)'"
queue end from (
  exit 137
  kill -KILL $$
  kill -TERM $$
)
END
for fault in 'quote:arguments = a"b' 'open:arguments = "a '\''b"' 'program:executable = none' \
  'folder:initialdir = none' 'words:two words'; do
  submit "bad-${fault%%:*}" <<END
${fault#*:}
queue
END
done

for name in $names; do
  cd "$top/$name" || exit 1
  echo "== $name"
  last=$(sed -n 's/.* - [0-9]*\.//p' submitted)
  [ -n "$last" ] || { cat submitted; continue; }
  tries=0
  until [ "$(grep -c '^005' job.log 2>/dev/null)" = $((last + 1)) ] || [ $((tries += 1)) -gt 600 ]; do sleep 0.1; done
  awk '/^005/ { split($2, id, "."); getline; sub(/^[^)]*\) /, ""); print id[2], $0 }' job.log | sort
  find . -name 'job.*.out' | sort | xargs cat
  find . -type f ! -name 'job.*' ! -name submitted ! -name rows.txt ! -name more.inc | sort | xargs grep '' |
    grep -vE '^\./(.*):\1$'
done
exit 0
