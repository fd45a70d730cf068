"""Users' own encodings, ghosts and agents, compiled.

A user's class is compiled apart from the engine, which calls it by its address. So the engine is compiled once for
all users' classes, and a class can reach nothing but a copy of the game.
"""
