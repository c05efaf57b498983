#!/usr/bin/env bash
# An example Slurm job array. From the top of a built checkout on a shared file system:
#
#   job=$(sbatch --parsable scripts/shards.sbatch --profile deep --data DIR)
#   sbatch --dependency="afterok:$job" --wrap 'build/boltzlab merge results/shards/* --out results/latest'
#
# Submitting it again resumes, and `sbatch --array=3` sends shard 3 alone. For another number of
# shards, change both the range and `shards` below.
#SBATCH --job-name=boltzlab
#SBATCH --array=0-7
#SBATCH --cpus-per-task=4
#SBATCH --mem=4G
#SBATCH --time=02:00:00
set -euo pipefail

shards=8  # Slurm's own count is of this submission's tasks.
exec build/boltzlab reproduce --offline --require-data \
  --shard "$SLURM_ARRAY_TASK_ID/$shards" \
  --out "results/shards/$SLURM_ARRAY_TASK_ID" "$@"
