# Drawn from the run's seed. As test_maze, it draws other mazes than it does for training.
name: random
count: 1 # how many; episodes take turns on them
width: null # tiles, odd; null is 29. For capture: cells, even; null is 34
height: null # null is 32, or 18 for capture
