# Layers of the tiles round Pac-Man.
name: windowed
generations: 6000 # its budgets, where evolution.generations is null
generations_with_ghosts: 2000
