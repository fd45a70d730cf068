# @package _global_
# Greedy, A* and planning ghosts at the described pace, chasing the state machine.
quick: episodes=50
sweeps:
  - agent=fsm rules=mspacman ghosts=greedy,astar,planner ghosts.speed=0.667 episodes=1000
