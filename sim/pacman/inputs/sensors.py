"""Sensors: maze distances for one direction at a time, in the manner of MM-NEAT.

A network with one output rates each free direction. A sensor that is the same in all directions can
only matter through a hidden neuron, so the most telling ones come multiplied by a directed one.
"""

from enum import IntEnum, auto
from typing import NamedTuple

from sim.directions import OPPOSITE, has
from sim.drawing.colours import GREEN
from sim.drawing.marks import BESIDE, Explanation, Mark, centres
from sim.jit import Array, Record, fields, new_record, rule
from sim.mazes.distances import FAR, food_distances, food_positions, nearest_food
from sim.mazes.layout import STEP
from sim.pacman.dots import DotMap, dots_ahead, fill_board, nearest_dot, new_dot_map, remove_dot
from sim.pacman.inputs.options import Encoding, Frame, Inputs
from sim.pacman.inputs.signals import Bounds, Encoder, Signals, emit
from sim.pacman.rules import ticks_left
from sim.pacman.state import Game, Mode
from sim.pacman.threats import ThreatMap, blue_left, margin, new_threat_map, safe_ticks, scan
from sim.pacman.world import World
from sim.parts import implements

VERSION = 1
DETOUR = 40  # ticks that the way to a dot may grow by, to spare a pellet
HORIZON = 36  # ticks within which a ghost is a threat

# The reach of each nearness: the ticks at which it has fallen from 1 to 0.
NEAR_DOT_REACH = 12
DOT_THAT_WAY_REACH = 40
DANGER_REACH = 4
CUT_OFF_SOON_REACH, CUT_OFF_REACH, CUT_OFF_LATER_REACH = 8, 16, 32
GHOST_REACH = 50
NEAR_BLUE_REACH = 30
# These two are still 1 at the first number of ticks, and fall to 0 over the second.
LURE_START, LURE_REACH = 10, 30
THREAT_START, THREAT_REACH = -4, 14

# The counts at which a sensor reads 1.
MANY_DOTS = 12  # steps with a dot, in one corridor
MANY_HUNTERS = 3
MANY_LURED = 2


class Sensor(IntEnum):
    """The slot of each sensor. docs/encodings.md defines them."""

    FOOD_LEFT = 0
    REVERSES = auto()
    TO_DOT = auto()
    TO_NEAR_DOT = auto()
    TO_DOT_HUNGRY = auto()
    TO_DOT_LATE = auto()
    DOTS_AHEAD = auto()
    DOT_THAT_WAY = auto()
    TO_PELLET = auto()
    TO_PELLET_HUNGRY = auto()
    TO_PELLET_LATE = auto()
    # The rest are absent without ghosts.
    TO_PELLET_HUNTED = auto()
    TO_REFUGE_FROM_TWO = auto()
    TO_REFUGE_FROM_THREE = auto()
    EATS_PELLET = auto()
    EATS_PELLET_LURING = auto()
    EATS_PELLET_IN_DANGER = auto()
    EATS_PELLET_HUNGRY = auto()
    CAUGHT_NEXT = auto()
    THREAT_NEAR = auto()
    CUT_OFF_SOON = auto()
    CUT_OFF = auto()
    CUT_OFF_LATER = auto()
    TO_HUNTERS = auto()
    TO_BLUE = auto()
    TO_NEAR_BLUES = auto()
    TO_COMING_BLUES = auto()
    TO_CATCH = auto()
    IN_LINE_WITH_BLUES = auto()


SIZE_WITHOUT_GHOSTS = int(Sensor.TO_PELLET_HUNTED)

# What `at_moment` works out for `toward`.
MOMENT = fields(
    dot="4i4",  # ticks to the nearest dot, after a step in each direction
    nearest_dot="i4",
    pellet="i4",  # ticks to the nearest
    hunger="f4",  # nears 1 as the limit on ticks without points does
    lateness="f4",  # the same for the time limit
    hunters="i4",
    lure="f4",  # grows with the hunters that are near
    danger="f4",
    refuge="?",  # he can reach the nearest pellet before any hunter
)


@implements(Encoder)
class Sensors(NamedTuple):
    """The encoder that describes one free direction at a time, by maze distances to food and ghosts."""

    size: int
    dot_map: DotMap
    memory: Array
    pellet_distances: Array  # int16[position, pellet]
    pellets: Array  # uint32[board, food]: positions
    threat_map: ThreatMap
    moment: Record

    def reset(self, world: World, board: int, signals: Signals) -> None:
        fill_board(self.dot_map, board)

    def after_meal(self, world: World, board: int, food: int, signals: Signals) -> None:
        if food > world.maze.boards[board].pellets:
            remove_dot(self.dot_map, world.maze, board, food)

    def at_moment(self, world: World, game: Game, signals: Signals) -> None:
        spot = world.maze.spots[game.pacman.position]
        board = world.maze.boards[game.status.board]
        moment = self.moment
        status = game.status
        moment.nearest_dot = FAR
        for direction in range(4):
            if has(spot.exits, direction):
                moment.dot[direction] = nearest_dot(self.dot_map, spot.next[direction])
                moment.nearest_dot = min(moment.nearest_dot, moment.dot[direction])
        moment.pellet = _nearest_pellet(self, world, game, game.pacman.position)
        # The powers keep both near 0 until their limit is close.
        moment.hunger = ((status.tick - status.last_points) / world.rules.score_stall_ticks) ** 3
        moment.lateness = (1 - ticks_left(world, game) / world.rules.max_ticks) ** 4
        emit(signals, Sensor.FOOD_LEFT, 1 - status.eaten / board.foods)
        if self.size > SIZE_WITHOUT_GHOSTS:
            _sense_hunters(self, world, game)

    def toward(self, world: World, game: Game, direction: int, signals: Signals) -> None:
        moment = self.moment
        ahead = world.maze.spots[game.pacman.position].next[direction]
        to_dot = moment.dot[direction] == moment.nearest_dot < FAR
        to_pellet = _nearest_pellet(self, world, game, ahead) < moment.pellet
        emit(signals, Sensor.REVERSES, direction == OPPOSITE[game.pacman.heading])
        emit(signals, Sensor.TO_DOT, to_dot)
        # Flags are multiplied in, which spares a branch: `emit` drops the zeros.
        emit(signals, Sensor.TO_NEAR_DOT, to_dot * _nearness(moment.nearest_dot, NEAR_DOT_REACH))
        emit(signals, Sensor.TO_DOT_HUNGRY, to_dot * moment.hunger)
        emit(signals, Sensor.TO_DOT_LATE, to_dot * moment.lateness)
        _corridor_sensors(self, game, direction, signals)
        emit(signals, Sensor.TO_PELLET, to_pellet)
        emit(signals, Sensor.TO_PELLET_LATE, to_pellet * moment.lateness)
        emit(signals, Sensor.TO_PELLET_HUNGRY, to_pellet * moment.hunger)
        if self.size > SIZE_WITHOUT_GHOSTS:
            if to_pellet:
                _pellet_sensors(moment, game, signals)
            if self.threat_map.found.threats and not (moment.refuge and (to_pellet or moment.pellet == 1)):
                _threat_sensors(self.threat_map, world, game, direction, signals)
            _ghost_sensors(self.threat_map, world, game, ahead, signals)

    def lasting_slots(self) -> int:
        return 0

    def bounds(self, world: World) -> Bounds:
        ghosts = max(int(world.rules.ghosts), 1)
        xs = world.maze.spots["x"]
        hunger = (1 + 1 / int(world.rules.score_stall_ticks)) ** 3  # an episode ends a tick past the limit
        leap = int(xs.max()) // STEP if xs.min() == 0 else 1  # a step through a tunnel crosses all columns
        special: dict[int, tuple[float, float]] = {
            **dict.fromkeys((Sensor.TO_DOT_HUNGRY, Sensor.TO_PELLET_HUNGRY, Sensor.EATS_PELLET_HUNGRY), (0, hunger)),
            **dict.fromkeys((Sensor.TO_HUNTERS, Sensor.TO_NEAR_BLUES, Sensor.TO_COMING_BLUES), (-ghosts, ghosts)),
            Sensor.TO_PELLET_HUNTED: (0, (ghosts / MANY_HUNTERS) ** 2),
            Sensor.EATS_PELLET_LURING: (0, (ghosts / MANY_LURED) ** 2),
            Sensor.TO_BLUE: (-1, 1),
            Sensor.TO_CATCH: (0, ghosts),
            Sensor.IN_LINE_WITH_BLUES: (-ghosts * leap, ghosts * leap),
        }
        return [special.get(sensor, (0, 1)) for sensor in range(self.size)]

    def explain(self, world: World, game: Game) -> Explanation:
        here = centres(world, game.pacman.position)
        marks = []
        for direction in range(4):
            if has(world.maze.spots[game.pacman.position].exits, direction):
                distance = self.moment.dot[direction]
                text = f"dot {distance + 1}" if distance < FAR else "no dot"
                marks.append(Mark("text", [here + BESIDE[direction]], GREEN, text=text))
        return Explanation(marks, "inputs: maze distances, for each free direction")


@rule
def _nearness(ticks: int, reach: int) -> float:
    """How near something is: 1 at 0 ticks or fewer, falling to 0 at `reach`."""
    return min(max(1 - ticks * (1 / reach), 0.0), 1.0)


@rule
def _nearest_pellet(sensors: Sensors, world: World, game: Game, position: int) -> int:
    """The ticks from a position to the nearest pellet that is left, or FAR."""
    pellets = world.maze.boards[game.status.board].pellets
    return nearest_food(sensors.pellet_distances[position], game.food, 1, pellets)


@rule
def _sense_hunters(sensors: Sensors, world: World, game: Game) -> None:
    """Scan for threats, and fill the moment's `hunters`, `lure`, `refuge` and `danger`."""
    moment = sensors.moment
    threat_map = sensors.threat_map
    here = game.pacman.position
    scan(threat_map, world, game, HORIZON)
    pellet = here
    for index in range(1, world.maze.boards[game.status.board].pellets + 1):
        if game.food[index] and sensors.pellet_distances[here, index] == moment.pellet:
            pellet = sensors.pellets[game.status.board, index]
    hunters = 0
    lure = 0.0
    to_pellet = FAR
    for index in range(len(game.ghosts)):
        if game.ghosts[index].mode == Mode.HUNTING:
            ghost = world.maze.spots[game.ghosts[index].position].local
            hunters += 1
            lure += _nearness(threat_map.distances[here, ghost] - LURE_START, LURE_REACH)
            to_pellet = min(to_pellet, threat_map.distances[pellet, ghost] - threat_map.catch_radius // 2)
    moment.hunters = hunters
    moment.lure = (lure / MANY_LURED) ** 2
    moment.refuge = moment.pellet < to_pellet and hunters > 0
    moment.danger = _nearness(margin(threat_map, here, 0), DANGER_REACH)


@rule
def _corridor_sensors(sensors: Sensors, game: Game, direction: int, signals: Signals) -> None:
    """Emit the sensors of the dots in a direction's corridor, and beyond it."""
    corridor = sensors.threat_map.corridors[game.pacman.position, direction]
    dots, first_dot = dots_ahead(sensors.dot_map, game.pacman.position, direction, corridor.length)
    if not dots:
        first_dot += nearest_dot(sensors.dot_map, corridor.end)
    emit(signals, Sensor.DOTS_AHEAD, min(dots / MANY_DOTS, 1.0))
    emit(signals, Sensor.DOT_THAT_WAY, _nearness(first_dot, DOT_THAT_WAY_REACH))


@rule
def _pellet_sensors(moment: Record, game: Game, signals: Signals) -> None:
    """Emit the sensors of hunters and pellets, for a direction that leads towards the nearest pellet."""
    emit(signals, Sensor.TO_PELLET_HUNTED, (moment.hunters / MANY_HUNTERS) ** 2)
    emit(signals, Sensor.TO_REFUGE_FROM_TWO, moment.refuge and moment.hunters >= 2)
    emit(signals, Sensor.TO_REFUGE_FROM_THREE, moment.refuge and moment.hunters >= 3)
    if moment.pellet == 1:
        emit(signals, Sensor.EATS_PELLET, 1.0)
        emit(signals, Sensor.EATS_PELLET_LURING, moment.lure)
        emit(signals, Sensor.EATS_PELLET_IN_DANGER, moment.danger)
        emit(signals, Sensor.EATS_PELLET_HUNGRY, max(moment.hunger, moment.lateness))


@rule
def _threat_sensors(threat_map: ThreatMap, world: World, game: Game, direction: int, signals: Signals) -> None:
    """Emit the sensors of how soon Pac-Man could be caught in a direction."""
    here = game.pacman.position
    next_step = margin(threat_map, world.maze.spots[here].next[direction], 1)
    safe = safe_ticks(threat_map, world, here, direction)
    emit(signals, Sensor.CAUGHT_NEXT, next_step <= 0)
    emit(signals, Sensor.THREAT_NEAR, _nearness(next_step - THREAT_START, THREAT_REACH))
    emit(signals, Sensor.CUT_OFF_SOON, _nearness(safe, CUT_OFF_SOON_REACH))
    emit(signals, Sensor.CUT_OFF, _nearness(safe, CUT_OFF_REACH))
    emit(signals, Sensor.CUT_OFF_LATER, _nearness(safe, CUT_OFF_LATER_REACH))


@rule
def _ghost_sensors(threat_map: ThreatMap, world: World, game: Game, ahead: int, signals: Signals) -> None:
    """Emit the sensors of what a step to `ahead` gains on the hunters, and on the blue ghosts that are in reach."""
    here = game.pacman.position
    spots = world.maze.spots
    distances = threat_map.distances
    nearest = FAR
    to_nearest = 0
    to_hunters = to_near = to_coming = to_catch = in_line = 0.0
    for index in range(len(game.ghosts)):
        ghost = game.ghosts[index]
        if ghost.mode < Mode.HUNTING:
            continue
        spot = spots[ghost.position]
        distance = distances[here, spot.local]
        gain = distance - distances[ahead, spot.local]
        if ghost.mode == Mode.HUNTING:
            to_hunters += gain * _nearness(distance, GHOST_REACH)
        elif distance < 2 * blue_left(game):  # the two could meet while it is blue
            if distance < nearest:
                nearest = distance
                to_nearest = gain
            to_near += gain * _nearness(distance, NEAR_BLUE_REACH)
            # These two flags are used as numbers, which spares a branch each.
            is_coming = distances[here, spots[spot.next[ghost.heading]].local] < distance
            to_coming += is_coming * gain * _nearness(distance, GHOST_REACH)
            stretch = threat_map.corridors[ghost.position, ghost.heading]
            to_catch += distances[ahead, spots[stretch.turn].local] < stretch.straight + threat_map.catch_radius // 2
            gain_in_x = (abs(spots[here].x - spot.x) - abs(spots[ahead].x - spot.x)) / STEP
            in_line += gain_in_x * _nearness(distance, GHOST_REACH)
    emit(signals, Sensor.TO_HUNTERS, to_hunters)
    if nearest == FAR:
        return
    emit(signals, Sensor.TO_BLUE, to_nearest)
    emit(signals, Sensor.TO_NEAR_BLUES, to_near)
    emit(signals, Sensor.TO_COMING_BLUES, to_coming)
    emit(signals, Sensor.TO_CATCH, to_catch)
    emit(signals, Sensor.IN_LINE_WITH_BLUES, in_line)


def build(options: Encoding, world: World, inputs: Inputs, frame: Frame) -> Sensors:
    """The Sensors encoder, with this maze's tables of distances."""
    maze = world.maze
    dot_map = new_dot_map(maze, DETOUR if frame.ghosts else 0)
    return Sensors(
        size=len(Sensor) if frame.ghosts else SIZE_WITHOUT_GHOSTS,
        dot_map=dot_map,
        memory=dot_map.memory,
        pellet_distances=food_distances(maze)[:, : maze.boards["pellets"].max() + 1].copy(),
        pellets=food_positions(maze),
        threat_map=new_threat_map(world),
        moment=new_record(MOMENT),
    )
