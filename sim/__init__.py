"""The games. Nothing here knows of Hydra, pandas or NEAT."""
