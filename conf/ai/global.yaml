# Positions of everything, and the dots on each side of Pac-Man.
name: global
