"""Compiling a user's class, which is written in ordinary Python.

- `reading` takes from an instance all that its methods use, as a `Program`: plain data, which a run can store.
- `checking` refuses what cannot be compiled, and all that could reach beyond the game.
- `lowering` and `lifting` rewrite the rest as functions that Numba compiles, and `entry` makes one function of those.
"""
