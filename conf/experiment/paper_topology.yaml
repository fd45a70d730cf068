# @package _global_
# Whether evolving the topology helps: four ways to train a network, on equal numbers of ticks.
quick: seed=0-1 episodes=5 evolution.ticks=100000 evolution.validation_episodes=16
seed: 0-7
episodes: 500
evolution:
  ticks: 50000000
  generations: 100000 # never reached, so the ticks are the budget
sweeps:
  - ai=vector agent=neat,cmaes
  - ai=vector experiment=fixed_topology,random_search
  - ai=sensors ghosts=aipac agent=neat,cmaes
  - ai=sensors ghosts=aipac experiment=fixed_topology,random_search
