"""Runs experiments: settings, agents, evolution, sweeps and their results."""
