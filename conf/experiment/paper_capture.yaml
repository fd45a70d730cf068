# @package _global_
# The claims of the two capture teams.
quick: episodes=40
sweeps:
  - game=capture episodes=2000 team=chokepoint team.defender=true,false
  - game=capture episodes=2000 team=roles rules=hidden
  - game=capture episodes=2000 team=chokepoint team.defender=true,false maze=random
  - game=capture episodes=2000 team=chokepoint opponent=rush_middle,rush_flanks team.guard=false,true maze=random
  - game=capture episodes=1000 team=alphabeta team.depth=1,4 maze=random
  - game=capture episodes=200 team=qlearning team.training_matches=3,300 maze=random seed=0-7
  - game=capture episodes=2000 team=chokepoint_tuned maze=random
