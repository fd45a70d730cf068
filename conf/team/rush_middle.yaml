# Both attack, through the middle.
name: rush_middle
module: rush
heights: [0.5, 0.5] # where each crosses, from 0 at the bottom to 1 at the top
