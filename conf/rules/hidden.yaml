# Distant opponents are unseen, and distances are noisy.
defaults:
  - pacai
  - _self_

name: hidden
sight: 5
