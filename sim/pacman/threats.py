"""How soon the ghosts could touch Pac-Man, for agents and encodings that look ahead."""

from typing import NamedTuple

import numpy as np

from sim.directions import MEMBERS, must_decide, onward
from sim.jit import Array, Record, fields, kernel, new_record, rule
from sim.mazes.corridors import corridors_of
from sim.mazes.distances import FAR, Pairs, distance_table
from sim.mazes.tables import MAX_GHOSTS
from sim.pacman.cage import CRAWL
from sim.pacman.rules import touches
from sim.pacman.state import Game, Mode
from sim.pacman.world import World

THREAT = fields(
    here="u4",  # local positions: where it is, after its next step, and where it can next turn
    ahead="u4",
    turn="u4",
    straight="i4",  # ticks to that turn
    delay="i4",  # ticks until it is in the maze
    harmless="i4",  # ticks for which it stays blue
)


class Radar(NamedTuple):
    contact: Array  # int16[Pac-Man's position, a ghost's local position]: steps until the two touch
    corridors: Array  # CORRIDOR[position, direction]
    threats: Array  # THREAT, filled by `scan`
    found: Record  # how many


def new_radar(world: World) -> Radar:
    def touching(spots: Array) -> Pairs:
        pairs = np.empty((2, 49 * len(spots)), np.int64)  # a sprite's box holds at most 7 x 7 positions
        return tuple(pairs[:, : _list_touching(spots, pairs)])  # type: ignore[return-value]

    contact = distance_table(world.maze, int(world.maze.boards["positions"].max()), touching)
    return Radar(contact, corridors_of(world.maze), np.zeros(MAX_GHOSTS, THREAT), new_record(fields(threats="i4")))


@kernel
def _list_touching(spots: Array, pairs: Array) -> int:
    count = 0
    for one in range(len(spots)):
        for other in range(len(spots)):
            if touches(spots[one], spots[other]):
                pairs[0, count], pairs[1, count] = one, other
                count += 1
    return count


@rule
def blue_left(game: Game) -> int:
    return game.status.blue_ends - game.status.tick


@rule
def scan(radar: Radar, world: World, game: Game, horizon: int) -> None:
    """List the ghosts that could do harm within `horizon` ticks."""
    spots, count = world.maze.spots, 0
    for index in range(len(game.ghosts)):
        ghost, threat = game.ghosts[index], radar.threats[count]
        if ghost.mode != Mode.LEAVING and ghost.mode < Mode.HUNTING:
            continue
        spot, home = spots[ghost.position], world.maze.homes[game.status.board, index]
        threat.here = threat.ahead = threat.turn = spot.local
        threat.straight = threat.delay = 0
        threat.harmless = blue_left(game) if ghost.mode == Mode.BLUE else 0
        if ghost.mode == Mode.LEAVING:
            threat.delay = (abs(ghost.x - home.door_x) + ghost.y - home.door_y) // CRAWL
        elif not must_decide(spot.exits, ghost.heading):
            corridor = radar.corridors[ghost.position, ghost.heading]
            threat.ahead, threat.turn = spots[spot.next[ghost.heading]].local, spots[corridor.turn].local
            threat.straight = corridor.straight
        count += max(threat.delay + radar.contact[game.pacman.position, spot.local], threat.harmless) <= horizon
    radar.found.threats = count


@rule
def arrival(radar: Radar, threat: Record, position: int) -> int:
    """Ticks until a ghost could touch Pac-Man at a position. It cannot turn round in mid-corridor."""
    now, next_ = radar.contact[position, threat.here], radar.contact[position, threat.ahead]
    steps = now if next_ < now or next_ == 0 else threat.straight + radar.contact[position, threat.turn]
    return max(threat.delay + steps, threat.harmless)


@rule
def margin(radar: Radar, position: int, ticks: int) -> int:
    """The ticks that Pac-Man has to spare if he reaches a position after `ticks`. At 0 he may be caught."""
    least = FAR
    for index in range(radar.found.threats):
        least = min(least, arrival(radar, radar.threats[index], position) - ticks)
    return least


@rule
def corridor_margin(radar: Radar, world: World, position: int, direction: int, ticks: int) -> int:
    """The least margin at the corners and the end of a corridor that he enters after `ticks`."""
    least, left = FAR, radar.corridors[position, direction].length
    while left > 0:
        stretch = radar.corridors[position, direction]
        for index in range(radar.found.threats):
            threat = radar.threats[index]
            # A ghost that reaches his end of the stretch, coming along it, meets him on the way.
            near, far = radar.contact[position, threat.here], radar.contact[stretch.turn, threat.here]
            is_between = near + far < stretch.straight and radar.contact[position, threat.ahead] < near
            if is_between and threat.harmless <= ticks + near // 2:
                least = min(least, -ticks)
        position, ticks, left = stretch.turn, ticks + stretch.straight, left - stretch.straight
        least = min(least, margin(radar, position, ticks))
        direction = MEMBERS[onward(world.maze.spots[position].exits, direction), 0]
    return least
