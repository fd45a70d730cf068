# The whole board, tile by tile.
name: console
