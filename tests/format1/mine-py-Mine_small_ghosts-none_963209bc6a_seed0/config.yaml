game: pacman
out: outputs
seed: 0
episodes: 2
agent:
  name: mine.py:Mine
  arguments: {}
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
  name: aipac
  lives: 1
  extra_life_score: 0
  levels: 1
  max_ticks: null
  stall_ticks: 100
  score_stall_ticks: null
  contact: box
  release: timer
  release_ticks: 150
  blue_ticks: 75
  blue_decay: 1.0
  blue_speed: 1.0
  ghosts_may_reverse: true
  pellet_reverses: false
  reverse_chance: 0.0
maze:
  name: small
test_maze: null
team:
  name: baseline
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
