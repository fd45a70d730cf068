# The first player runs at the nearest dot; the second chases invaders.
name: baseline
