# The champion of an earlier run, with that run's encoding and control, tested again without training.
name: saved
run: null # the run's folder
