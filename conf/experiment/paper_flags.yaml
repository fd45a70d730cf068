# @package _global_
# AIPac's five flags, one at a time.
quick: seed=0-1 episodes=5 evolution.generations=25 evolution.validation_episodes=16
sweeps:
  - experiment=aipac ai=windowed seed=0-9 DotWallSingleInput=0,1 evolution.generations=500
  - experiment=aipac ai=windowed seed=0-9 PelletInputs=0,1 evolution.generations=500
  - experiment=aipac ai=windowed seed=0-9 SingleGhostInput=0,1 ghosts=aipac evolution.generations=200
  - experiment=aipac ai=windowed seed=0-9 EnforceIntersections=0,1 evolution.generations=500
  - experiment=aipac ai=windowed seed=0-9 PenalizeLinks=0,1 evolution.generations=500
  - ai=windowed seed=0-9 PenalizeLinks=0,1 evolution.generations=500
