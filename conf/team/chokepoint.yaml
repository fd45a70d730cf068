# The choke-point team, as its write-up describes it.
name: chokepoint
defender: true # the defender waits at the midpoint; without, it wanders as the baseline's does
gravity: false # the attacker prefers dots that lie among many others
guard: false # the defender waits where the enemy is coming through, not at the midpoint
caution: 0.0 # steps added to a dot that a ghost can reach first
patience: 0 # moves without gaining ground before the attacker tries another dot; 0 is never
capsule_lure: 0.0 # steps taken off a capsule while a ghost is near
alert: 0 # at home, the attacker goes for an invader nearer than this
