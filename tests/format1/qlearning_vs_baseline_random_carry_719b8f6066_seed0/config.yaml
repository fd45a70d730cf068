game: capture
out: outputs
seed: 0
episodes: 4
agent:
  name: neat
ai:
  name: vector
  generations: 6000
  generations_with_ghosts: 2000
inputs:
  window_radius: 4
  dot_wall_single_input: false
  dots_walls_only: 0
  pellet_inputs: true
  single_ghost_input: false
  composite_scheme: flatten
  ghost_xy: true
  ghost_state: true
  pellet_xy: true
  pellet_state: true
  pacman_xy: true
  check_for_walls: true
  check_dots: true
  max_dot_direction: true
  normalize: true
control:
  enforce_intersections: true
  moves: forward
evolution:
  population: 150
  generations: 6000
  stop_at_ceiling: true
  restart_after: 700
  replicates: 5
  scoring_method: average
  penalize_links: false
  clone_penalty: 0.5
  fitness: null
  validation_episodes: 200
  random_search: false
  initial_links: 3
  species: 2
  compatibility_threshold: 0.26
  max_stagnation: 50
  survival_rate: 0.25
  elitism: 15
  crossover_rate: 0.7
  add_link: 0.5
  add_recurrent_link: 0.005
  add_neuron: 0.005
  remove_link: 0.05
  max_neurons: 24
  mutation_rate: 0.25
  mutation_spread: 30.0
  weight_perturbation: 1.0
  weight_replace_rate: 0.25
  response_mutation_rate: 0.0
  response_perturbation: 0.15
ghosts:
  name: none
  count: 0
  speed: 1.0
rules:
  name: carry
  max_moves: 1200
  scared_moves: 40
  sight: null
  noise: 6
  scoring: home
maze:
  name: random
test_maze: null
team:
  defender: true
  gravity: true
  guard: true
  caution: 2.0
  patience: 4
  capsule_lure: 5.0
  alert: 3
  training_matches: 20
  learning_rate: 0.01
  discount: 0.9
  exploration: 0.1
  name: qlearning
  module: qlearning
opponent:
  name: baseline
referee:
  move_seconds: 1.0
  setup_seconds: 15.0
launcher:
  name: local
  workers: null
watch: false
experiment: null
