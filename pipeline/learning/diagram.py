"""Where a network's neurons go in a picture of it."""

from typing import NamedTuple

from pipeline.learning.champion import Champion
from pipeline.learning.genes import BIAS, FIRST_HIDDEN, FIRST_INPUT, FIRST_OUTPUT
from sim.actions import MOVE_NAMES

MAX_LINKS = 300

Place = tuple[float, float]  # each from 0 to 1: inputs at the left, the first at the top


class Diagram(NamedTuple):
    places: dict[int, Place]
    names: dict[int, str]
    links: list[tuple[Place, Place, float]]  # the strongest last, each with its weight as a share of the largest


def diagram_of(champion: Champion) -> Diagram:
    links = sorted(champion.links, key=lambda link: abs(link[2]))[-MAX_LINKS:]
    inputs = sorted({source for source, _, _ in links if source < FIRST_HIDDEN})
    hidden = sorted(number for number, _ in champion.neurons if number < FIRST_OUTPUT)
    outputs = sorted(number for number, _ in champion.neurons if number >= FIRST_OUTPUT)
    places = {
        number: (x, (row + 0.5) / len(column))
        for x, column in ((0.0, inputs), (1.0, outputs))
        for row, number in enumerate(column)
    }
    places |= {
        number: (0.3 + 0.5 * (row + 0.5) / len(hidden), 0.08 + 0.84 * (0.5 + 0.618 * row) % 0.84)
        for row, number in enumerate(hidden)
    }
    names = {number: "bias" if number == BIAS else str(number - FIRST_INPUT) for number in inputs}
    names |= dict(zip(outputs, MOVE_NAMES if len(outputs) == len(MOVE_NAMES) else ("rating",)))
    largest = max((abs(weight) for _, _, weight in links), default=0) or 1
    return Diagram(
        places, names, [(places[source], places[target], weight / largest) for source, target, weight in links]
    )
