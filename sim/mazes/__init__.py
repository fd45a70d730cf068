"""Maze files, generators, and mazes compiled to look-up tables."""
