#!/bin/bash
# Solves one shard of a run. docs/cluster.md has the whole procedure.
#
#   sbatch --array=0-15 examples/solve.sbatch 16 shards boards.txt --optimal
#
# The arguments are the number of shards, a folder for them, and then those of `tilesolve solve`.
# The number is given by hand because Slurm's own count shrinks when a few tasks are resubmitted.
#
#SBATCH --job-name=tilesolve
#SBATCH --output=tilesolve-%A-%a.log
#SBATCH --requeue
# Without this, a requeued task would empty its log.
#SBATCH --open-mode=append
set -euo pipefail

count=$1 folder=$2
shift 2
mkdir -p "$folder"

# With exec, the SIGTERM of a cancelled or pre-empted task reaches the solver itself.
exec tilesolve solve "$@" --threads "${SLURM_CPUS_PER_TASK:-1}" \
    --shard "$SLURM_ARRAY_TASK_ID/$count" --resume -o "$folder/$SLURM_ARRAY_TASK_ID.csv"
