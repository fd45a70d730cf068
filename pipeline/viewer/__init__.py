"""Keyboard play, replays and the live monitor. Sweeps import none of its windows."""

import sim.drawing  # noqa: F401  (silences pygame's greeting)
