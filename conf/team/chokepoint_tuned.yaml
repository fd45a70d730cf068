# The choke-point team at its best. chokepoint.yaml explains each setting.
name: chokepoint_tuned
module: chokepoint
defender: true
gravity: true
guard: true
caution: 2.0
patience: 4
capsule_lure: 5.0
alert: 3
