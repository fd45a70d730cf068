# paclab's own tree search. Costs are in points.
name: mcts
simulations: 900 # for each search
exploration: 2000.0 # the weight of the exploration term in the upper confidence bound
expand_after: 200 # visits to a node before the tree grows below it
greedy_backup: true # value a node as its most visited child, not as its mean
stride: 4 # it searches at each junction, and at least this often in ticks
turn_cost: 3.0 # for turning round, against dithering
horizon: 80 # ticks that a simulation lasts
hunt_horizon: 150 # the same, near a held pellet with ghosts about
held_pellets: null # those saved for hunting; null is 2, or all where eaten ghosts are soon back
haul_share: 0.35 # a held pellet is worth this share of eating every ghost
death_cost: 8000.0
death_decay: 0.96 # for each tick that the death lies ahead
tick_cost: 5.0 # for each tick until the board would be clear
late_cost: 6.0 # for each such tick that comes too near the time limit
spare_ticks: 80 # how near that is
hunt_ticks: 150 # the time that a hunt is allowed
