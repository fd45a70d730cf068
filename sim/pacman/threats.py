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

# A ghost that could do harm.
THREAT = fields(
    here="u4",  # local positions: where it is, after its next step, and where it can next turn
    ahead="u4",
    turn="u4",
    straight="i4",  # ticks to that turn
    delay="i4",  # ticks until it is in the maze
    harmless="i4",  # ticks for which it stays blue
)


class ThreatMap(NamedTuple):
    """The ghosts that threaten Pac-Man as of the last `scan`, and the tables that tell how soon they can arrive."""

    distances: Array  # int16[position, other.local]
    corridors: Array  # CORRIDOR[position, direction]
    catch_radius: int  # steps within which a chaser has him: with a box for contact, it does at the next corner
    threats: Array  # THREAT, filled by `scan`
    found: Record  # how many


def new_threat_map(world: World) -> ThreatMap:
    """A threat map for a world, with no threats listed yet."""
    catch_radius = 2 * BOX // STEP if world.rules.box_contact else 1
    threats = np.zeros(MAX_GHOSTS, THREAT)
    found = new_record(fields(threats="i4"))
    return ThreatMap(position_distances(world.maze), corridors_of(world.maze), catch_radius, threats, found)


@rule
def blue_left(game: Game) -> int:
    """The ticks of blue time that are left; 0 or less if there are none."""
    return game.status.blue_ends - game.status.tick


@rule
def scan(threat_map: ThreatMap, world: World, game: Game, horizon: int) -> None:
    """List the ghosts that could do harm within `horizon` ticks."""
    spots = world.maze.spots
    count = 0
    for index in range(len(game.ghosts)):
        ghost = game.ghosts[index]
        threat = threat_map.threats[count]
        if ghost.mode != Mode.LEAVING and ghost.mode < Mode.HUNTING:
            continue
        spot = spots[ghost.position]
        home = world.maze.homes[game.status.board, index]
        threat.here = threat.ahead = threat.turn = spot.local
        threat.straight = threat.delay = 0
        threat.harmless = blue_left(game) if ghost.mode == Mode.BLUE else 0
        ways = ghost_ways(world, ghost)
        if ghost.mode == Mode.LEAVING:
            threat.delay = ticks_to_door(world, ghost, home)
        elif COUNT[ways] == 1:
            corridor = threat_map.corridors[ghost.position, MEMBERS[ways, 0]]
            threat.ahead = spots[spot.next[MEMBERS[ways, 0]]].local
            threat.turn = spots[corridor.turn].local
            threat.straight = corridor.straight
        soonest = max(threat.delay + threat_map.distances[game.pacman.position, spot.local], threat.harmless)
        if soonest <= horizon:  # or else the next ghost takes this record
            count += 1
    threat_map.found.threats = count


@rule
def arrival(threat_map: ThreatMap, threat: Record, position: int) -> int:
    """Ticks until a ghost could catch Pac-Man at a position. It cannot turn round in mid-corridor."""
    now = threat_map.distances[position, threat.here]
    after_step = threat_map.distances[position, threat.ahead]
    if after_step < now or now <= threat_map.catch_radius // 2:
        steps = now
    else:
        steps = threat.straight + threat_map.distances[position, threat.turn]
    ticks = threat.delay + steps - threat_map.catch_radius
    return max(ticks, threat.harmless) if threat.harmless else ticks


@rule
def margin(threat_map: ThreatMap, position: int, ticks: int) -> int:
    """The ticks that Pac-Man has to spare if he reaches a position after `ticks`. At 0 he may be caught."""
    least = FAR
    for index in range(threat_map.found.threats):
        least = min(least, arrival(threat_map, threat_map.threats[index], position) - ticks)
    return least


@rule
def safe_ticks(threat_map: ThreatMap, world: World, position: int, direction: int) -> int:
    """How long he is sure to live if he takes a corridor and then the best one after it. FAR if throughout."""
    corridor = threat_map.corridors[position, direction]
    first = _first_catch(threat_map, world, position, direction, 0)
    beyond = 0
    exits = onward(world.maze.spots[corridor.end].exits, corridor.heading)
    for next_direction in range(4):
        if has(exits, next_direction) and first == FAR and beyond < FAR:
            beyond = max(beyond, _first_catch(threat_map, world, corridor.end, next_direction, corridor.length))
    return beyond if first == FAR else first


@rule
def _first_catch(threat_map: ThreatMap, world: World, position: int, direction: int, ticks: int) -> int:
    """About when a ghost could first catch him in a corridor that he enters after `ticks`, or FAR."""
    left = threat_map.corridors[position, direction].length
    while left > 0:
        stretch = threat_map.corridors[position, direction]
        caught = FAR
        end = ticks + stretch.straight
        for index in range(threat_map.found.threats):
            threat = threat_map.threats[index]
            near = threat_map.distances[position, threat.here]
            far = threat_map.distances[stretch.turn, threat.here]
            comes_head_on = near + far == stretch.straight and threat_map.distances[position, threat.ahead] <= near
            if comes_head_on and threat.harmless <= ticks + near // 2:
                caught = min(caught, (ticks + near - threat_map.catch_radius) // 2)
            if arrival(threat_map, threat, stretch.turn) <= end:
                caught = min(caught, (end + arrival(threat_map, threat, stretch.turn)) // 2)
        if caught < FAR:
            return caught
        position = stretch.turn
        ticks = end
        left -= stretch.straight
        direction = MEMBERS[onward(world.maze.spots[position].exits, direction), 0]
    return FAR
