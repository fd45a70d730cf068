# 19 x 13 tiles, for quick trials.
name: small
path: null
