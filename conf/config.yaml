defaults:
  - _self_
  - ai: vector
  - agent: neat
  - ghosts: none
  - maze: default
  - rules: aipac
  - team: baseline
  - team@opponent: baseline
  - game: pacman
  - launcher: local
  - experiment: null

out: outputs # the results folder
seed: 0 # a number, or with -m a range such as 0-9
episodes: 100 # test episodes, or capture matches
watch: false # open the live monitor on a run that trains a network
answer_seconds: 30 # how long your own agent or fitness function may take to load or to answer; null is no limit

referee: # limits for users' own capture teams, which forfeit the match if they pass one
  move_seconds: 1.0
  setup_seconds: 15.0

# The rest affects only the agents that train a network.
inputs:
  window_radius: 4 # windowed, vector: tiles seen on each side of Pac-Man
  dot_wall_single_input: false # windowed: one layer, +1 for a dot and -1 for a wall
  dots_walls_only: 0 # windowed, vector: 1 shows only dots, -1 only walls, 0 both
  pellet_inputs: true # windowed, vector
  single_ghost_input: false # windowed: one layer, -1 for hunting and +1 for blue
  composite_scheme: flatten # console: flatten or all_layers
  ghost_xy: true # global: this and the next seven switch its parts on and off
  ghost_state: true
  pellet_xy: true
  pellet_state: true
  pacman_xy: true
  check_for_walls: true
  check_dots: true
  max_dot_direction: true
  normalize: true # vector, global, console: scale the inputs to like sizes

control:
  enforce_intersections: true # decide only where a turn is possible or the way is blocked
  moves: forward # which outputs compete: any, legal, or forward (legal, and no reversing)

evolution:
  population: 150
  generations: null # only a stopping point, so a longer run extends a shorter; null is the encoding's own
  ticks: null # also stop once training has simulated this many ticks, to give two methods one budget
  stop_at_ceiling: true # without ghosts, stop once the champion clears the maze
  restart_after: 700 # generations without a better score before a fresh population, if no ghosts; 0 is never
  replicates: 5 # training episodes for each genome; without ghosts one is enough, and one is played
  scoring_method: average # of the replicates: minimum, average or median
  fitness: null # FILE.py:function, in place of the score
  validation_episodes: 200 # with ghosts, the champion is chosen on these
  # The rest are NEAT's alone.
  penalize_links: false # divide the fitness by the enabled links
  # The share of fitness lost for leaving the same dots as a later genome of the generation.
  # It does not apply with ghosts, penalize_links or a fitness function.
  clone_penalty: 0.5
  random_search: false # draw every generation afresh, as a control
  initial_links: 3 # for each output; null links every input
  species: 2 # the compatibility threshold is steered towards this many
  compatibility_threshold: 0.26 # where it starts
  max_stagnation: 50 # generations that a species may go without improving
  survival_rate: 0.25 # the share of a species that breeds
  elitism: 15 # genomes of each species that are copied unchanged
  crossover_rate: 0.7
  add_link: 0.5 # these four are chances for each child
  add_recurrent_link: 0.005
  add_neuron: 0.005
  remove_link: 0.05
  max_neurons: 24 # hidden ones
  mutation_rate: 0.25 # the chance for each weight
  mutation_spread: 30.0 # each child's rate is divided by up to this much
  weight_perturbation: 1.0 # the most that a weight moves
  weight_replace_rate: 0.25 # the share of mutated weights that are drawn anew
  response_mutation_rate: 0.0 # the chance for each neuron
  response_perturbation: 0.15
