"""The Pac-Man agents that do not learn.

Each is a part, as `sim.parts` has it, whose `build(options, world)` gives a `sim.pacman.episodes.Agent`.
"""
