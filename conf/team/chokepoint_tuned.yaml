# The choke-point team at its best. chokepoint.yaml explains each setting.
name: chokepoint_tuned
module: chokepoint
defender: true
gravity: false
guard: true
caution: 4.0
patience: 12
capsule_lure: 10.0
alert: 0
