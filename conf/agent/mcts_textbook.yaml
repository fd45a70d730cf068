# Tree search with random playouts and the published value formula. mcts.yaml explains each setting.
name: mcts_textbook
simulations: 1000
exploration: 1000.0
expand_after: 1
greedy_backup: false
stride: 4
turn_cost: 0.0
