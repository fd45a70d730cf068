# A Slurm job for each run. One that is pre-empted or runs out of time is queued again, and resumes.
name: slurm
workers: null # jobs at once; null is up to 256
partition: null # null is the cluster's default
time: 60 # minutes for a job
memory: 2G # for a job
cpus: 1 # for a job
sbatch: {} # any other options, as in +launcher.sbatch.account=lab
