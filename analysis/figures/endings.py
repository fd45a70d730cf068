"""How test episodes ended."""

from collections.abc import Sequence

import numpy as np

from analysis.figures.canvas import PALETTE, Picture, label_rows, legend_beside, rows_axes
from analysis.setups import Setup

# Each ending's colour in the palette, and its hatching.
LOOKS = {"cleared": (2, ""), "time": (0, "//"), "score_stall": (8, ".."), "stall": (7, "xx"), "dead": (3, "\\\\")}


def endings(setups: Sequence[Setup]) -> Picture:
    """A stacked bar for each set-up, of the ways in which its test episodes ended."""
    names = [setup.name for setup in setups]
    figure, axes = rows_axes(names)
    left = np.zeros(len(setups))
    for end, (colour, hatch) in LOOKS.items():
        shares = np.array([100 * np.mean(setup.counted("end") == end) for setup in setups])
        if shares.any():
            axes.barh(range(len(setups)), shares, left=left, color=PALETTE[colour], hatch=hatch, label=end)
        left += shares
    label_rows(axes, names)
    axes.set(xlabel="% of test episodes", xlim=(0, 100))
    legend_beside(axes)
    return Picture("endings", "How episodes ended", "A stall is too long without moving, or without points.", figure)
