"""A state machine: Seek Pellets, Chase Ghost and Evade Ghost."""

from enum import IntEnum
from typing import Annotated, NamedTuple

from msgspec import Meta

from pipeline.agents import Named, greedy
from sim.directions import draw_direction
from sim.jit import Array, Record, fields, new_record, rule
from sim.mazes.distances import FAR, nearest_ways, position_distances
from sim.pacman.state import Game, Mode
from sim.pacman.threats import blue_left
from sim.pacman.world import World

VERSION = 1
NEEDS_GHOSTS = ("sight", "flash")
Ticks = Annotated[float, Meta(ge=0, le=10_000)]


class Options(Named, frozen=True):
    sight: Ticks | None
    flash: Ticks


class State(IntEnum):
    SEEK_PELLETS = 0
    CHASE_GHOST = 1
    EVADE_GHOST = 2


class StateMachine(NamedTuple):
    sight: float
    flash: float
    distances: Array  # int16[position, other.local]
    seeker: greedy.Greedy
    mind: Record

    def begin(self, world: World, game: Game, seed: int) -> None:
        self.seeker.begin(world, game, seed)
        self.mind.state, self.mind.blue_ends = State.SEEK_PELLETS, game.status.blue_ends

    def choose(self, world: World, game: Game) -> int:
        prey, to_prey = _nearest(self, world, game, Mode.BLUE)
        threat, to_threat = _nearest(self, world, game, Mode.HUNTING)
        is_flashing = blue_left(game) <= self.flash
        if is_flashing and to_prey < to_threat:
            threat, to_threat = prey, to_prey
        state = _transition(self.mind, game, to_prey < FAR and not is_flashing, to_threat <= self.sight)
        if state == State.SEEK_PELLETS:
            return self.seeker.choose(world, game)
        spot = world.maze.spots[game.pacman.position]
        target, sign = (prey, 1) if state == State.CHASE_GHOST else (threat, -1)
        return draw_direction(self.seeker.stream, nearest_ways(self.distances, spot, spot.exits, target, sign))


@rule
def _transition(mind: Record, game: Game, has_prey: bool, in_sight: bool) -> int:
    if game.status.blue_ends > mind.blue_ends:  # a pellet was eaten
        mind.state = State.CHASE_GHOST
    mind.blue_ends = game.status.blue_ends
    if mind.state == State.CHASE_GHOST and not has_prey:
        mind.state = State.EVADE_GHOST
    if mind.state != State.CHASE_GHOST:
        mind.state = State.EVADE_GHOST if in_sight else State.SEEK_PELLETS
    return mind.state


@rule
def _nearest(machine: StateMachine, world: World, game: Game, mode: Mode) -> tuple[int, int]:
    """The local position and the distance of the nearest ghost in that mode; FAR if there is none."""
    nearest, least = 0, FAR
    for index in range(len(game.ghosts)):
        if game.ghosts[index].mode == mode:
            local = world.maze.spots[game.ghosts[index].position].local
            if machine.distances[game.pacman.position, local] < least:
                nearest, least = local, machine.distances[game.pacman.position, local]
    return nearest, least


def build(options: Options, world: World) -> StateMachine:
    sight = options.sight if options.sight is not None else 10.0 if world.rules.box_contact else 7.5
    mind = new_record(fields(state="i4", blue_ends="i4"))
    return StateMachine(sight, options.flash, position_distances(world.maze), greedy.build(options, world), mind)
