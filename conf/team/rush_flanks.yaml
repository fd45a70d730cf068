# Both attack, one along the top and one along the bottom.
name: rush_flanks
module: rush
heights: [1.0, 0.0]
