# At each turning, a random direction that leans towards Pac-Man.
name: aipac
count: 4 # 1 to 4
speed: 1.0 # as a share of Pac-Man's
