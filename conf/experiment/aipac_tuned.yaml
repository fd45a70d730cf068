# @package _global_
# paclab's best settings under the published rule that all four outputs compete, blocked or not.
inputs:
  dot_wall_single_input: true
  pellet_inputs: false
control:
  moves: any
evolution:
  add_link: 1.0
