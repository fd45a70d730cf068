# @package _global_
# The control for evolving the topology: NEAT with every input linked to every output, and only its weights changed.
evolution:
  initial_links: null
  add_link: 0.0
  add_recurrent_link: 0.0
  add_neuron: 0.0
  remove_link: 0.0
