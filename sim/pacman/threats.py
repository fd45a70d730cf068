"""How soon the ghosts could touch Pac-Man, for agents and encodings that look ahead."""

from typing import NamedTuple

import numpy as np

from sim.directions import COUNT, MEMBERS, has, onward
from sim.jit import Array, Record, fields, new_record, rule
from sim.mazes.corridors import corridors_of
from sim.mazes.distances import FAR, position_distances
from sim.mazes.layout import STEP
from sim.mazes.tables import MAX_GHOSTS
from sim.pacman.cage import ticks_to_door
from sim.pacman.rules import BOX, ghost_ways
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
    distances: Array  # int16[position, other.local]
    corridors: Array  # CORRIDOR[position, direction]
    grasp: int  # steps within which a chaser has him: with a box for contact, it does at the next corner
    threats: Array  # THREAT, filled by `scan`
    found: Record  # how many


def new_radar(world: World) -> Radar:
    grasp = 2 * BOX // STEP if world.rules.box_contact else 1
    threats, found = np.zeros(MAX_GHOSTS, THREAT), new_record(fields(threats="i4"))
    return Radar(position_distances(world.maze), corridors_of(world.maze), grasp, threats, found)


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
        ways = ghost_ways(world, ghost)
        if ghost.mode == Mode.LEAVING:
            threat.delay = ticks_to_door(world, ghost, home)
        elif COUNT[ways] == 1:
            corridor = radar.corridors[ghost.position, MEMBERS[ways, 0]]
            threat.ahead, threat.turn = spots[spot.next[MEMBERS[ways, 0]]].local, spots[corridor.turn].local
            threat.straight = corridor.straight
        count += max(threat.delay + radar.distances[game.pacman.position, spot.local], threat.harmless) <= horizon
    radar.found.threats = count


@rule
def arrival(radar: Radar, threat: Record, position: int) -> int:
    """Ticks until a ghost could have Pac-Man in its grasp at a position. It cannot turn round in mid-corridor."""
    now, next_ = radar.distances[position, threat.here], radar.distances[position, threat.ahead]
    steps = now if next_ < now or now <= radar.grasp // 2 else threat.straight + radar.distances[position, threat.turn]
    ticks = threat.delay + steps - radar.grasp
    return max(ticks, threat.harmless) if threat.harmless else ticks


@rule
def margin(radar: Radar, position: int, ticks: int) -> int:
    """The ticks that Pac-Man has to spare if he reaches a position after `ticks`. At 0 he may be caught."""
    least = FAR
    for index in range(radar.found.threats):
        least = min(least, arrival(radar, radar.threats[index], position) - ticks)
    return least


@rule
def safe_ticks(radar: Radar, world: World, position: int, direction: int) -> int:
    """How long he is sure to live if he takes a corridor and then the best one after it. FAR if throughout."""
    corridor = radar.corridors[position, direction]
    first, beyond = _first_catch(radar, world, position, direction, 0), 0
    exits = onward(world.maze.spots[corridor.end].exits, corridor.heading)
    for way in range(4):
        if has(exits, way) and first == FAR and beyond < FAR:
            beyond = max(beyond, _first_catch(radar, world, corridor.end, way, corridor.length))
    return beyond if first == FAR else first


@rule
def _first_catch(radar: Radar, world: World, position: int, direction: int, ticks: int) -> int:
    """About when a ghost could first catch him in a corridor that he enters after `ticks`, or FAR."""
    left = radar.corridors[position, direction].length
    while left > 0:
        stretch, caught = radar.corridors[position, direction], FAR
        end = ticks + stretch.straight
        for index in range(radar.found.threats):
            threat = radar.threats[index]
            near, far = radar.distances[position, threat.here], radar.distances[stretch.turn, threat.here]
            comes_head_on = near + far == stretch.straight and radar.distances[position, threat.ahead] <= near
            if comes_head_on and threat.harmless <= ticks + near // 2:
                caught = min(caught, (ticks + near - radar.grasp) // 2)
            if arrival(radar, threat, stretch.turn) <= end:
                caught = min(caught, (end + arrival(radar, threat, stretch.turn)) // 2)
        if caught < FAR:
            return caught
        position, ticks, left = stretch.turn, end, left - stretch.straight
        direction = MEMBERS[onward(world.maze.spots[position].exits, direction), 0]
    return FAR
