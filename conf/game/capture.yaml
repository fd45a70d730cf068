# @package _global_
defaults:
  - override /rules: pacai

game: capture
