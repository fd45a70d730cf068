# @package _global_
# The state machine, both searches and NEAT, under both sets of rules.
quick: seed=0-1 episodes=2 evolution.generations=10 evolution.validation_episodes=16
sweeps:
  - ghosts=aipac agent=fsm,mcts_textbook,mcts seed=0-1 episodes=50
  - ghosts=aipac ai=sensors seed=0-9
  - ghosts=aipac rules=mspacman rules.levels=2 agent=fsm seed=0-1
  - ghosts=aipac rules=mspacman rules.levels=2 agent=mcts_textbook,mcts seed=0-1 episodes=10
  - ghosts=aipac rules=mspacman rules.levels=2 ai=sensors seed=0-2 evolution.generations=80
