"""The colours of all pictures."""

Colour = tuple[int, int, int]

# Okabe and Ito's, which stay apart under colour blindness. Badges and horns do without colour at all.
YELLOW = (240, 228, 66)
ORANGE = (230, 159, 0)
SKY = (86, 180, 233)
GREEN = (0, 178, 130)
PINK = (214, 131, 177)
VERMILION = (235, 104, 30)

NIGHT = (14, 16, 28)
WHITE = (240, 240, 245)
GREY = (150, 156, 176)
NAVY = (48, 60, 170)

GHOST_COLOURS = (VERMILION, PINK, SKY, GREEN)
