# Playouts with the tuned choke-point team on both sides.
defaults:
  - chokepoint_tuned
  - _self_

name: champion
module: champion
playouts: 10 # of each action
horizon: 25 # rounds in each
role_playouts: 24 # of each role, attacking and defending
role_horizon: 45
role_stride: 8 # rounds between two choices of role
