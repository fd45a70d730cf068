# Requests one of the four directions at random on every tick.
name: random
