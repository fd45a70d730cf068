# A Slurm job for each run. One that is pre-empted or runs out of time is queued again, and resumes.
# Values are written as for sbatch. Where one is null, your SBATCH_* variable for it counts, if you have one.
name: slurm
workers: null # jobs at once; null is up to 256
partition: null # one, or several with commas; null is the cluster's default
time: null # for a job, as in 90, 01:30:00 or 1-12; null is 60 minutes
memory: null # for a job, as in 2048 or 2G; null is 2G
cpus: 1 # for a job
sbatch: {} # any other options, as in +launcher.sbatch.account=lab
