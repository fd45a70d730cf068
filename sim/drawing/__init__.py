"""From a state to a picture, for windows, GIFs and the environments alike."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
