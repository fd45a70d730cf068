"""The Pac-Man game: state, rules, ghosts, input encodings and the episode loop."""
