"""A user's own agent with `compiled = True`."""

from typing import NamedTuple

import numpy as np

from sim.chance import PlayerSeeds, new_stream, seed_player
from sim.compiler.program import Program
from sim.compiler.reading import read_program
from sim.jit import Array, Record, copy_into
from sim.pacman.episodes import Agent
from sim.pacman.state import Game
from sim.pacman.users.compiling import Role, compile_routine, require
from sim.pacman.users.routine import Routine, ask
from sim.pacman.world import World
from sim.parts import implements


@implements(Agent)
class CompiledAgent(NamedTuple):
    """The agent that a user's compiled class plays for."""

    routine: Routine
    state: Array  # uint8: the attributes that the class changes
    first_state: Array
    stream: Record

    def reset(self, world: World, game: Game, seeds: PlayerSeeds) -> None:
        if game.status.level == 0:
            copy_into(self.state, self.first_state)
            seed_player(self.stream, seeds)

    def choose(self, world: World, game: Game) -> int:
        return ask(self.routine, world, game, self.stream, 0)


def program_of(instance: object) -> Program:
    """The program of an instance of a user's agent."""
    program = read_program(instance, {"choose": ("game",)})
    require(program, instance, "choose")
    return program


def compile_agent(program: Program, world: World) -> CompiledAgent:
    """The agent, ready to play."""
    role = Role("return _direction_of(CHOOSE(_Game(_sight)))")
    routine, record = compile_routine(program, role, world.maze, int(world.rules.ghosts))
    state = record.base.view(np.uint8)
    return CompiledAgent(routine, state, state.copy(), new_stream())
