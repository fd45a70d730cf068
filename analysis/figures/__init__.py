"""Seaborn figures. Each module draws one kind and returns a `Picture`."""
