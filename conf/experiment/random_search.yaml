# @package _global_
# The control for evolution: as many networks as the defaults play, but each drawn afresh.
evolution:
  random_search: true
  initial_links: null
