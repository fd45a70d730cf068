"""The actions of both games, with their names and the letters that logs spell them in. It imports no Numba."""

UP, DOWN, LEFT, RIGHT, STILL = range(5)
MOVE_NAMES = ("up", "down", "left", "right")
MOVE_LETTERS = "UDLR"

# Capture's. Opposites pair up as Pac-Man's do, so the masks and tables of `sim.directions` serve both.
NORTH, SOUTH, EAST, WEST, STOP = range(5)
ACTION_NAMES = ("north", "south", "east", "west", "stop")
ACTION_LETTERS = "NSEWX"

ON_SCREEN = {NORTH: UP, SOUTH: DOWN, EAST: RIGHT, WEST: LEFT}
