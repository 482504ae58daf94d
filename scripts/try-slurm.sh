#!/bin/bash
# Tries docs/sweep.sbatch on a real one-node Slurm: `bash scripts/try-slurm.sh`, as root, with Debian's
# slurm-wlm, munge and iproute2. The cluster lives in a temporary folder and in a network namespace of its own,
# which has only loopback, so it neither meets an installed Slurm nor can be reached from outside.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

if [[ ${1:-} != --inside ]]; then
  for tool in slurmctld slurmd sbatch munged ip unshare; do
    command -v $tool >/dev/null || { echo "error: no $tool; apt-get install slurm-wlm munge iproute2" >&2; exit 1; }
  done
  ((EUID == 0)) || { echo "error: slurmd and the network namespace need root." >&2; exit 1; }
  node "$root/scripts/build.mjs" cli
  exec unshare --net bash "$0" --inside
fi

work=$(mktemp -d)
daemons=()
finish() {
  status=$?
  ((status == 0)) || tail -n 20 "$work"/*.log "$work"/*.out >&2 || true
  timeout 10 scancel --quiet --name=collapse-lab || true
  kill "${daemons[@]}" || true
  wait
  rm -rf "$work"
}
export SLURM_CONF=$work/slurm.conf COLLAPSE_LAB=$root/dist/cli.js
trap finish EXIT
cd "$work"
chmod 755 .
mkdir state spool

ip link set lo up
# Slurm resolves names only where some interface has an address other than 127.0.0.1.
ip address add 127.0.0.2/8 dev lo
cat >slurm.conf <<CONF
ClusterName=trial
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1,batch_sched_delay=0
MailProg=/bin/true
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=2048
PartitionName=trial Nodes=localhost Default=YES State=UP
CONF
mungekey --create --keyfile=munge.key
munged --foreground --key-file="$work/munge.key" --socket="$work/munge.socket" \
  --pid-file="$work/munged.pid" --seed-file="$work/munged.seed" 2>munged.log &
daemons+=($!)
await() { timeout 120 bash -c "until $1; do sleep 0.5; done"; }
await "test -S munge.socket"
slurmctld -D >slurmctld.log 2>&1 &
daemons+=($!)
slurmd -D -N localhost >slurmd.log 2>&1 &
daemons+=($!)
await "sinfo --noheader --format=%T 2>/dev/null | grep -qx idle"
sinfo --version

sweep=(--set groups=8 --set metrics.validationSize=16 --grid filter.enabled=false,true --seeds 4 --steps 20)
# --parsable may print "id;cluster".
submit() { sbatch --parsable --cpus-per-task=1 "$1" "$root/docs/sweep.sbatch" "${@:2}" | cut -d';' -f1; }
# Merges once the array with this id has ended, and prints what the merge said.
merge() {
  local job
  job=$(submit "--dependency=afterany:$1" --merge sharded)
  await '[[ -z $(squeue --noheader) ]]'
  cat "slurm-$job.out"
}

echo "Shards 1 and 3 of 4, then the merge:"
merge "$(SHARDS=4 submit --array=1,3 "${sweep[@]}" --out sharded)" | tee first.txt
grep -q "shards 2,4 of 4" first.txt
echo "The whole array, then the merge:"
merge "$(submit --array=1-4 "${sweep[@]}" --out sharded)"
echo "Without Slurm:"
"$COLLAPSE_LAB" sweep "${sweep[@]}" --out whole 2>whole.log
diff --recursive --exclude=shards.txt --exclude=unfinished sharded whole
echo "Sharded and unsharded are identical, in all $(find whole -type f | wc -l) files."
