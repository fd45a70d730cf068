# Plans a short route over every dot and pellet, and ignores ghosts.
name: tour
