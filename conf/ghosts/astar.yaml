# Each takes a shortest path to Pac-Man.
name: astar
count: 4 # 1 to 4
speed: 1.0 # as a share of Pac-Man's
