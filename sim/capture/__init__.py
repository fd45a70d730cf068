"""Capture the flag: maps, state, rules, what a team sees, and the match loop."""
