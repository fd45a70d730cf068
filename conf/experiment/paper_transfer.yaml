# @package _global_
# How well each encoding carries over: trained on four random mazes, tested on twenty others.
quick: seed=0-1 evolution.generations=10
sweeps:
  - >-
    maze=random maze.count=4 test_maze=random test_maze.count=20 episodes=20
    ai=windowed,global,vector,console,sensors seed=0-4 evolution.generations=500
