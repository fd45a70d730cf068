# Approximate Q-learning, trained within the run against the baseline on random maps.
# The tuned choke-point team's targets are among its features.
defaults:
  - chokepoint_tuned
  - _self_

name: qlearning
module: qlearning
training_matches: 300
learning_rate: 0.01
discount: 0.9
exploration: 0.1 # the share of random moves in training
