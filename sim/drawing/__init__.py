"""From a state to a picture, for windows, GIFs and the environments alike."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
# SDL would turn SIGTERM into an event, which a process that shows no window of its own never reads.
os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")
