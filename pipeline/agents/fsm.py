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
Ticks = Annotated[float, Meta(ge=0, le=10_000)]


class Options(PartOptions, frozen=True):
    sight: Ticks | None
    flash: Ticks


class State(IntEnum):
    SEEK_PELLETS = 0
    CHASE_GHOST = 1
    EVADE_GHOST = 2


@implements(Agent)
class StateMachine(NamedTuple):
    sight: float
    flash: float
    distances: Array  # int16[position, other.local]
    seeker: greedy.Greedy
    mind: Record

    def reset(self, world: World, game: Game, seeds: PlayerSeeds) -> None:
        self.seeker.reset(world, game, seeds)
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

    def explain(self, world: World, game: Game) -> Explanation:
        state = State(self.mind.state).name.replace("_", " ").title()
        first = world.maze.boards[game.status.board].first
        in_sight = first + np.flatnonzero(self.distances[game.pacman.position] <= self.sight)
        marks = [
            Mark("squares", centres(world, in_sight), ORANGE, 0.3),
            Mark("text", [centres(world, game.pacman.position) - (0, 1.8)], WHITE, text=state),
        ]
        return Explanation(marks, f"state: {state}; orange is how far it sees")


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


def idle(config: Config) -> tuple[str, ...]:
    """Its settings that have no effect in this run."""
    return () if config.ghosts.count else ("agent.sight", "agent.flash")


def build(options: Options, world: World) -> StateMachine:
    sight = options.sight if options.sight is not None else 10.0 if world.rules.box_contact else 7.5
    mind = new_record(fields(state="i4", blue_ends="i4"))
    return StateMachine(sight, options.flash, position_distances(world.maze), greedy.build(options, world), mind)
