# Drawn from the run's seed. As test_maze, it draws other mazes than it does for training.
name: random
count: 1 # how many; episodes take turns on them
width: 29 # tiles; odd
height: 32
