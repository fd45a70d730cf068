# 29 x 32 tiles, 284 dots and 4 pellets.
name: default
path: null # a maze file or AIPac's folder to play instead, or a list of them
