# @package _global_
# The published set-up: AIPac's program as its README describes it, with the rates of AIPac.param.
inputs:
  normalize: false
control:
  enforce_intersections: false
  moves: any
evolution:
  population: 150
  generations: 500
  restart_after: 0
  replicates: 5
  scoring_method: minimum
  penalize_links: false
  clone_penalty: 0.0
  initial_links: null
  species: 5
  compatibility_threshold: 0.26
  max_stagnation: 50
  survival_rate: 0.25
  elitism: 1
  crossover_rate: 0.7
  add_link: 0.1
  add_recurrent_link: 0.05
  add_neuron: 0.05
  remove_link: 0.0
  max_neurons: 5000
  mutation_rate: 0.25
  mutation_spread: 1.0
  weight_perturbation: 0.5
  weight_replace_rate: 0.25
  response_mutation_rate: 0.15
  response_perturbation: 0.15
