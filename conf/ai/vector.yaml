# Distances and angles to the dots, pellets and ghosts, and the walls nearby.
name: vector
