# Go to the centre, then attack, or defend when an enemy is near.
name: roles
alert: 6 # it defends against an invader nearer than this
bias: 0.3 # how far north and south of the centre they go, as a share of the height
fear: 0.1 # in attack, the weights of nearness to a ghost, distance from the teammate,
spread: 0.6
capsule: 0.2 # and, while either is threatened, nearness to a capsule; a step towards a dot weighs 1
