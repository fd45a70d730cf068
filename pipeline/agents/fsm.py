"""A state machine: Seek Pellets, Chase Ghost and Evade Ghost."""

from enum import IntEnum
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta

from pipeline.agents import greedy
from pipeline.config.schema import Config
from sim.chance import PlayerSeeds
from sim.directions import draw_direction
from sim.drawing.colours import ORANGE, WHITE
from sim.drawing.marks import Explanation, Mark, centres
from sim.jit import Array, Record, fields, new_record, rule
from sim.mazes.distances import FAR, nearest_ways, position_distances
from sim.pacman.episodes import Agent
from sim.pacman.state import Game, Mode
from sim.pacman.threats import blue_left
from sim.pacman.world import World
from sim.parts import PartOptions, implements

VERSION = 1
DEFAULT_SIGHT = 7.5  # ticks
BOX_CONTACT_SIGHT = 10.0  # the default with AIPac's wider contact
TOWARDS, AWAY = 1, -1  # as the sign of `nearest_ways`
Ticks = Annotated[float, Meta(ge=0, le=10_000)]


class Options(PartOptions, frozen=True):
    """The settings in conf/agent/fsm.yaml."""

    sight: Ticks | None
    flash: Ticks


class State(IntEnum):
    """What the state machine is doing."""

    SEEK_PELLETS = 0
    CHASE_GHOST = 1
    EVADE_GHOST = 2


@implements(Agent)
class StateMachine(NamedTuple):
    """The agent that seeks food, chases blue ghosts after a pellet, and evades a ghost in sight."""

    sight: float
    flash: float
    distances: Array  # int16[position, other.local]
    seeker: greedy.Greedy
    status: Record  # its `State`, and the game's `blue_ends` at its last choice

    def reset(self, world: World, game: Game, seeds: PlayerSeeds) -> None:
        self.seeker.reset(world, game, seeds)
        self.status.state = State.SEEK_PELLETS
        self.status.blue_ends = game.status.blue_ends

    def choose(self, world: World, game: Game) -> int:
        prey, to_prey = 0, FAR
        if blue_left(game) > 0:
            prey, to_prey = _nearest_ghost(self, world, game, Mode.BLUE)
        threat, to_threat = _nearest_ghost(self, world, game, Mode.HUNTING)
        is_flashing = blue_left(game) <= self.flash
        if is_flashing and to_prey < to_threat:
            threat, to_threat = prey, to_prey
        has_prey = to_prey < FAR and not is_flashing
        state = _transition(self.status, game, has_prey, to_threat <= self.sight)
        if state == State.SEEK_PELLETS:
            return self.seeker.choose(world, game)
        spot = world.maze.spots[game.pacman.position]
        if state == State.CHASE_GHOST:
            target = prey
            sign = TOWARDS
        else:
            target = threat
            sign = AWAY
        return draw_direction(self.seeker.stream, nearest_ways(self.distances, spot, spot.exits, target, sign))

    def explain(self, world: World, game: Game) -> Explanation:
        state = State(self.status.state).name.replace("_", " ").title()
        first = world.maze.boards[game.status.board].first
        in_sight = first + np.flatnonzero(self.distances[game.pacman.position] <= self.sight)
        marks = [
            Mark("squares", centres(world, in_sight), ORANGE, 0.3),
            Mark("text", [centres(world, game.pacman.position) - (0, 1.8)], WHITE, text=state),
        ]
        return Explanation(marks, f"state: {state}; orange is how far it sees")


@rule
def _transition(status: Record, game: Game, has_prey: bool, in_sight: bool) -> int:
    """Move the machine to its next state, and return that."""
    if game.status.blue_ends > status.blue_ends:  # a pellet was eaten
        status.state = State.CHASE_GHOST
    status.blue_ends = game.status.blue_ends
    if status.state == State.CHASE_GHOST and not has_prey:
        status.state = State.EVADE_GHOST
    if status.state != State.CHASE_GHOST:
        status.state = State.EVADE_GHOST if in_sight else State.SEEK_PELLETS
    return status.state


@rule
def _nearest_ghost(machine: StateMachine, world: World, game: Game, mode: Mode) -> tuple[int, int]:
    """The local position and the distance of the nearest ghost in that mode; FAR if there is none."""
    nearest = 0
    least = FAR
    for index in range(len(game.ghosts)):
        if game.ghosts[index].mode == mode:
            local = world.maze.spots[game.ghosts[index].position].local
            distance = machine.distances[game.pacman.position, local]
            if distance < least:
                nearest = local
                least = distance
    return nearest, least


def idle(config: Config) -> tuple[str, ...]:
    """Its settings that have no effect in this run."""
    return () if config.ghosts.count else ("agent.sight", "agent.flash")


def build(options: Options, world: World) -> StateMachine:
    """The state machine, ready to play."""
    sight = options.sight
    if sight is None:
        sight = BOX_CONTACT_SIGHT if world.rules.box_contact else DEFAULT_SIGHT
    status = new_record(fields(state="i4", blue_ends="i4"))
    return StateMachine(sight, options.flash, position_distances(world.maze), greedy.build(options, world), status)
