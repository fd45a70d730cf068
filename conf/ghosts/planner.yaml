# Each ghost's path is a wall to the next, so that they come from different sides.
name: planner
count: 4 # 1 to 4
speed: 1.0 # as a share of Pac-Man's
