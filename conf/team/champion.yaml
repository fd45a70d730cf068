# Playouts with the tuned choke-point team on both sides.
defaults:
  - chokepoint_tuned
  - _self_

name: champion
module: champion
gravity: false
patience: 12
alert: 6
playouts: 16 # of each action
horizon: 16 # rounds in each
role_playouts: 24 # of each role, attacking and defending
role_horizon: 45
role_stride: 8 # rounds between two choices of role
