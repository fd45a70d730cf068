# Dots count once they are brought home.
defaults:
  - pacai
  - _self_

name: carry
scoring: home
