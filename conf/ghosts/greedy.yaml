# Each closes its larger gap to Pac-Man, across or down, whatever the walls.
name: greedy
count: 4 # 1 to 4
speed: 1.0 # as a share of Pac-Man's
