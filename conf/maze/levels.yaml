# Four mazes with a ceiling of 3040 each. rules=mspacman plays them in turn.
name: levels
path: null
