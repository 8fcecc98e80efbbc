# hotdice build --slurm, or snakemake --profile profiles/slurm. Add your account and partition:
#   hotdice build --slurm -- --default-resources slurm_account=NAME slurm_partition=NAME
executor: slurm
jobs: 200
latency-wait: 60
