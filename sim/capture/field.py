"""What stays fixed during a match: the map compiled to tables, its dead ends, and the rules."""

from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from msgspec import Meta

from sim.actions import STOP
from sim.capture.maps import CAPSULE, DOT, STARTS, WALL, Map
from sim.conf import chosen_settings, rule_books
from sim.directions import COUNT, MEMBERS, OPPOSITE
from sim.jit import Array, Record, fields, kernel, new_record
from sim.mazes.distances import breadth_first
from sim.settings import Settings, checked

VERSION = 1  # of the rules; raise it whenever a match could go differently
BASE_RULES = "pacai"  # the rule book that the others change
RED, BLUE = 0, 1  # player p is on side p % 2
SIDES = ("red", "blue")


class CaptureRules(Settings, frozen=True):
    """A rule book. The books are in conf/rules/, where pacai.yaml explains each setting."""

    name: str
    max_moves: Annotated[int, Meta(ge=1, le=1_000_000)]
    scared_moves: Annotated[int, Meta(ge=1, le=10_000)]
    sight: Annotated[int, Meta(ge=1, le=10_000)] | None
    noise: Annotated[int, Meta(ge=0, le=1000)]
    scoring: Literal["eaten", "home"]


RULES = fields(max_moves="i4", scared_moves="i4", sight="i4", noise="i4", hides="?", carries="?")
CELL = fields(
    x="i4",
    y="i4",  # from the bottom
    next="5i4",  # the cell after each action; this one where it is blocked
    exits="i4",  # mask of the free directions
    side="i4",
    depth="i4",  # steps into a dead end; 0 on a loop
    mouth="i4",  # the choke point: the last cell on a loop before this one
    home="i4",  # steps to the other side
)


class Field(NamedTuple):
    """All that stays fixed during a capture match: a `Map` compiled to look-up tables, and the rules.

    Floor cells go by number. It is to capture what a `World`, with its `Maze`, is to Pac-Man.
    """

    cells: Array  # CELL[cell], column by column, so red's come first
    distances: Array  # int16[cell, cell]
    grid: Array  # int32[x, y]: the cell, or -1 for a wall
    halves: Array  # int64[3]: side s has the cells halves[s] to halves[s + 1]
    starts: Array  # int64[player]
    dots: Array  # uint8[cell], at the start
    capsules: Array  # uint8[cell]
    rules: Record


def named_capture_rules(choice: str | dict[str, Any] = BASE_RULES) -> CaptureRules:
    """A rule book by name, or a dict of changes to one."""
    return checked(CaptureRules, chosen_settings(rule_books(BASE_RULES), choice, BASE_RULES, "rules"), "rules")


def build_field(rows: Map, rules: CaptureRules) -> Field:
    """Compile a map and a rule book into a field."""
    marks = np.frombuffer("".join(reversed(rows)).encode(), "S1").reshape(len(rows), -1).T
    xs, ys = np.nonzero(marks != WALL.encode())
    count = len(xs)
    grid = np.full(marks.shape, -1, np.int32)
    grid[xs, ys] = np.arange(count)
    marks = marks[xs, ys]  # by cell, from here on
    ahead = np.transpose([grid[xs, ys + 1], grid[xs, ys - 1], grid[xs + 1, ys], grid[xs - 1, ys], grid[xs, ys]])
    cells = np.zeros(count, CELL)
    cells["x"], cells["y"] = xs, ys
    cells["side"] = np.where(xs < len(grid) // 2, RED, BLUE)
    cells["next"] = np.where(ahead < 0, ahead[:, STOP:], ahead)
    cells["exits"] = (ahead[:, :STOP] >= 0) @ (1, 2, 4, 8)  # a bit for each free direction
    distances = breadth_first(cells["next"][:, :STOP].astype(np.uint32), np.arange(count), np.arange(count + 1))
    reds = int(np.count_nonzero(cells["side"] == RED))
    cells["home"] = np.concatenate([distances[:reds, reds:].min(axis=1), distances[reds:, :reds].min(axis=1)])
    _find_dead_ends(cells, cells["exits"].copy(), np.zeros(count, np.int64))
    record = new_record(
        RULES,
        max_moves=rules.max_moves,
        scared_moves=rules.scared_moves,
        sight=rules.sight or 0,
        noise=rules.noise,
        hides=rules.sight is not None,
        carries=rules.scoring == "home",
    )
    return Field(
        cells=cells,
        distances=distances,
        grid=grid,
        halves=np.array([0, reds, count]),
        starts=np.array([np.argmax(marks == start.encode()) for start in STARTS]),
        dots=(marks == DOT.encode()).astype(np.uint8),
        capsules=(marks == CAPSULE.encode()).astype(np.uint8),
        rules=record,
    )


@kernel
def _find_dead_ends(cells: Array, exits: Array, peeled: Array) -> None:
    """Fill in each cell's `depth` and `mouth`: peel off cells with one exit until loops are left, then measure back."""
    count = 0
    for tip in range(len(cells)):
        cells[tip].mouth = tip
        cell = tip
        while COUNT[exits[cell]] == 1:
            direction = MEMBERS[exits[cell], 0]
            peeled[count] = cell
            count += 1
            exits[cell] = 0
            cells[cell].depth = direction  # it holds the way out for now
            cell = cells[cell].next[direction]
            exits[cell] &= ~(1 << OPPOSITE[direction])
    for cell in peeled[:count][::-1]:
        outer = cells[cells[cell].next[cells[cell].depth]]
        cells[cell].depth = outer.depth + 1
        cells[cell].mouth = outer.mouth
