name: aipac
release_ticks: 150 # between one ghost's release and the next
blue_ticks: 75
max_ticks: null # null is the maze's own limit: 1000, or more on a large maze
stall_ticks: 100 # the most ticks in a row without moving; 0 is no limit
score_stall_ticks: null # the same without points; null is the maze's own: 100, or more on a large maze
