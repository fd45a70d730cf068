# @package _global_
# The published set-up: what AIPac's program really ran. The comments say where that is not what AIPac.param asks for.
inputs:
  normalize: false
control:
  enforce_intersections: false # the program ignores EnforceIntersections
  moves: any
evolution:
  population: 150
  generations: 5000 # AIPac has no stopping point; this is long enough to test its 2600
  restart_after: 0
  replicates: 5
  scoring_method: minimum
  penalize_links: false # its README describes the fitness as the score, and this as a later option
  clone_penalty: 0.0
  initial_links: null
  species: 5
  compatibility_threshold: 0.26
  max_stagnation: 50
  survival_rate: 0.25
  elitism: 1
  crossover_rate: 0.7
  add_link: 0.1
  add_recurrent_link: 0.0 # the program's recurrent links and hidden neurons never affect play,
  add_neuron: 0.0
  remove_link: 0.05 # so all that ChanceAddNode does there is to cut a link
  max_neurons: 5000
  mutation_rate: 0.05 # the program ignores MutationRate, and takes ChanceAddRecurrentLink in its place
  mutation_spread: 1.0
  weight_perturbation: 0.5
  weight_replace_rate: 0.25
  response_mutation_rate: 0.15
  response_perturbation: 0.15
