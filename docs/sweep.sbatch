#!/bin/bash
# One shard of a sweep for each task of a Slurm job array, and then the merge:
#
#   job=$(sbatch --parsable --array=1-8 sweep.sbatch --grid filter.enabled=false,true --seeds 20 --out results)
#   sbatch --dependency=afterany:${job%%;*} sweep.sbatch --merge results
#
# On some clusters --parsable prints "id;cluster", so the second line keeps only the id.
# For a comparison, put the word compare before the flags.
# To redo some shards, say how many there are in all: SHARDS=8 sbatch --array=2,5-7 sweep.sbatch …
# Where `collapse-lab` is not on the nodes' PATH, COLLAPSE_LAB names it, or a built checkout's dist/cli.js.
#
#SBATCH --job-name=collapse-lab
#SBATCH --cpus-per-task=4
#SBATCH --mem-per-cpu=512M
#SBATCH --time=1:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

program=${COLLAPSE_LAB:-collapse-lab}
command=sweep
if [[ ${1:-} == compare ]]; then
  command=compare
  shift
fi
if [[ -z ${SLURM_ARRAY_TASK_ID:-} ]]; then
  exec "$program" "$command" --jobs "$SLURM_CPUS_PER_TASK" "$@"
fi
if [[ -z ${SHARDS:-} ]] && ((SLURM_ARRAY_TASK_MIN != 1 || SLURM_ARRAY_TASK_MAX != SLURM_ARRAY_TASK_COUNT)); then
  echo "error: use --array=1-N for a whole sweep, or set SHARDS=N to redo some of its shards." >&2
  exit 1
fi
shard=$SLURM_ARRAY_TASK_ID/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}
exec "$program" "$command" --jobs "$SLURM_CPUS_PER_TASK" --shard "$shard" "$@"
