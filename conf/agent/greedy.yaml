# Heads for the nearest dot or pellet by maze distance, and ignores ghosts.
name: greedy
