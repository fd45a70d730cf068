# Positions of everything, and the dots on each side of Pac-Man.
name: global
generations: 6000 # its budgets, where evolution.generations is null
generations_with_ghosts: 2000
