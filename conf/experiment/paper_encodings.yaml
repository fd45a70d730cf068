# @package _global_
# The encodings against the published 2600 and the ceiling.
quick: seed=0-1 episodes=5 evolution.generations=25 evolution.validation_episodes=16 # for `analysis paper --quick`
sweeps:
  - experiment=aipac ai=windowed,global,vector seed=0-9
  - experiment=aipac ai=console seed=0-4
  - experiment=aipac_tuned ai=windowed seed=0-9
  - experiment=aipac_tuned ai=global,vector,console seed=0-9 evolution.generations=1500
  - ai=windowed,global,vector,console,sensors seed=0-9
  - experiment=random_search ai=vector seed=0-9
  - agent=random,greedy,tour seed=0-9
  - ghosts=aipac ai=windowed,global,vector,console seed=0-4
  - ghosts=aipac ai=sensors seed=0-9
  - ghosts=aipac agent=random,greedy,tour seed=0-4
