"""Who beats whom."""

import numpy as np
import seaborn as sns

from analysis.contests import Contest
from analysis.figures.canvas import Picture, panels, wrapped


def win_matrix(contest: Contest, number: int) -> Picture:
    """A heat map of each team's share of wins against each other. `number` tells its files from other contests'."""
    count = len(contest.teams)
    figure, [axes] = panels(1, (4.5 + 0.42 * count, 1.5 + 0.42 * count))
    rows = [f"{wrapped(team, 34)}  {place}" for place, team in enumerate(contest.teams, 1)]
    looks = {"vmin": 0, "vmax": 100, "cmap": "cividis", "annot": True, "fmt": ".0f", "linewidths": 1, "cbar": False}
    sns.heatmap(100 * contest.wins, ax=axes, xticklabels=list(np.arange(1, count + 1)), yticklabels=rows, **looks)
    axes.tick_params(rotation=0)
    axes.grid(False)
    axes.set(xlabel="opponent")
    figure.suptitle(wrapped(contest.title, 70), fontsize=9)
    note = "The share of its matches that each row won against each column, in per cent. A tie is not a win."
    return Picture(f"wins_{number}", f"Win matrix, {contest.title}", note, figure)
