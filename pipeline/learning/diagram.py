"""Where a network's neurons go in a picture of it."""

from typing import NamedTuple

from pipeline.learning.champion import Champion
from pipeline.learning.genes import BIAS, FIRST_HIDDEN, FIRST_INPUT, FIRST_OUTPUT
from sim.actions import MOVE_NAMES

MAX_LINKS = 300

# The band that the hidden neurons lie in, as shares of the picture.
HIDDEN_LEFT, HIDDEN_WIDTH = 0.3, 0.5
HIDDEN_TOP, HIDDEN_HEIGHT = 0.08, 0.84
GOLDEN_STEP = 0.618  # of that height, from one to the next: it spreads any number of them evenly

Place = tuple[float, float]  # each from 0 to 1: inputs at the left, the first at the top


class Diagram(NamedTuple):
    """A network's picture: the places and labels of its neurons by number, and the lines of its links."""

    places: dict[int, Place]
    names: dict[int, str]
    links: list[tuple[Place, Place, float]]  # the strongest last, each with its weight as a share of the largest


def diagram_of(champion: Champion) -> Diagram:
    """Lay out a champion's neurons and its strongest links."""
    links = sorted(champion.links, key=lambda link: abs(link[2]))[-MAX_LINKS:]
    inputs = sorted({source for source, _, _ in links if source < FIRST_HIDDEN})
    hidden = sorted(number for number, _ in champion.neurons if number < FIRST_OUTPUT)
    outputs = sorted(number for number, _ in champion.neurons if number >= FIRST_OUTPUT)
    places = {}
    for x, column in ((0.0, inputs), (1.0, outputs)):
        for row, number in enumerate(column):
            places[number] = (x, (row + 0.5) / len(column))
    for index, number in enumerate(hidden):
        x = HIDDEN_LEFT + HIDDEN_WIDTH * (index + 0.5) / len(hidden)
        y = HIDDEN_TOP + (HIDDEN_HEIGHT * (0.5 + GOLDEN_STEP * index)) % HIDDEN_HEIGHT
        places[number] = (x, y)
    names = {number: "bias" if number == BIAS else str(number - FIRST_INPUT) for number in inputs}
    names |= dict(zip(outputs, MOVE_NAMES if len(outputs) == len(MOVE_NAMES) else ("rating",)))
    largest = max((abs(weight) for _, _, weight in links), default=0) or 1
    lines = [(places[source], places[target], weight / largest) for source, target, weight in links]
    return Diagram(places, names, lines)
