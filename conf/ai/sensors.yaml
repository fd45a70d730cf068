# @package _global_
# Maze-distance sensors, from which one output rates each free direction.
ai:
  name: sensors
  generations: 400
  generations_with_ghosts: 400
control: # it may turn round anywhere, to flee
  enforce_intersections: false
  moves: legal
evolution: # few inputs, and every weight matters: small steps on all of them
  population: 60
  replicates: 8
  initial_links: null
  species: 1
  elitism: 0
  crossover_rate: 1.0
  add_link: 0.05
  remove_link: 0.0
  mutation_rate: 0.5
  mutation_spread: 1.0
  weight_perturbation: 0.4
  weight_replace_rate: 0.0
