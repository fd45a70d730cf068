# @package _global_
# The rules of the Ms. Pac-Man vs Ghosts competition. aipac.yaml explains each setting.
defaults:
  - override /maze: levels

rules:
  name: mspacman
  lives: 3
  extra_life_score: 10000
  levels: 16
  max_ticks: 1500
  stall_ticks: 0
  score_stall_ticks: 0
  contact: path
  release: schedule # ghosts come out after 1, 1.5, 2 and 2.5 times release_ticks; an eaten one is caged at once
  release_ticks: 20
  blue_ticks: 100
  blue_decay: 0.9
  blue_speed: 0.5
  ghosts_may_reverse: false
  pellet_reverses: true
  reverse_chance: 0.003
