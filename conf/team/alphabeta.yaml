# Minimax with alpha-beta pruning, after the tuned choke-point team's targets.
defaults:
  - chokepoint_tuned
  - _self_

name: alphabeta
module: alphabeta
depth: 4 # moves of each of the two players
