# Layers of the tiles round Pac-Man.
name: windowed
