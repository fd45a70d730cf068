name: local
workers: null # cores to use; null is all of them
