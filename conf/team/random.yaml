# Uniformly among the legal actions.
name: random
