# Tree search with random playouts and the published value formula.
name: mcts_textbook
simulations: 300 # for each search
exploration: 1000.0 # the weight of doubt in the upper confidence bound, in points
stride: 4 # it searches at each junction, and at least this often in ticks
expand_after: 1 # visits to a node before the tree grows below it
greedy_backup: false # value a node as its most visited child, not as its mean
turn_cost: 0.0 # for turning round, against dithering
