"""The plan of runs, and the workers that carry it out."""
