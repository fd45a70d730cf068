name: aipac
lives: 1
extra_life_score: 0 # one more life at this score; 0 is none
levels: 1 # they take turns on the mazes
max_ticks: null # of a level; null is the maze's own limit: 1000, or more on a large maze
stall_ticks: 100 # the most ticks in a row without moving; 0 is no limit
score_stall_ticks: null # the same without points; null is the maze's own: 100, or more on a large maze
contact: box # box: within 24 px on both axes; path: within one step
release: timer # timer: a ghost every release_ticks, and eaten ones walk home; schedule: see mspacman.yaml
release_ticks: 150
blue_ticks: 75
blue_decay: 1.0 # each level's blue time, as a share of the last one's
blue_speed: 1.0 # as a share of a hunting ghost's
ghosts_may_reverse: true # where they can turn
pellet_reverses: false # a pellet turns all ghosts round
reverse_chance: 0.0 # so does chance, on each tick
