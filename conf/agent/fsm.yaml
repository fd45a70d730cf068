# A state machine: Seek Pellets, Chase Ghost, Evade Ghost.
name: fsm
sight: null # ticks within which a ghost is in sight; null is 7.5, or 10 with AIPac's wider contact
flash: 17.5 # ghosts are flashing with this many ticks of blue left
