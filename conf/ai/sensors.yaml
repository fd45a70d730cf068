# @package _global_
# Maze-distance sensors, from which one output rates each free direction.
ai:
  name: sensors
control: # it may turn round anywhere, to flee
  enforce_intersections: false
  moves: legal
