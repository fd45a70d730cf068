# The whole board, tile by tile.
name: console
generations: 6000 # its budgets, where evolution.generations is null
generations_with_ghosts: 2000
