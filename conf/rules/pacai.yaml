# Capture the flag as pacai 1.x plays it.
name: pacai
max_moves: 1200 # of all four players together
scared_moves: 40 # of each opponent, after a capsule
sight: null # the Manhattan distance within which opponents are seen; null is everywhere
noise: 6 # with limited sight, distances are off by up to this
scoring: eaten # a dot scores when it is eaten, or when it is brought home
