"""NEAT on neat-python, with an array-backed genome and a compiled network."""
