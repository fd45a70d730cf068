# Distances and angles to the dots, pellets and ghosts, and the walls nearby.
name: vector
generations: 6000 # its budgets, where evolution.generations is null
generations_with_ghosts: 2000
