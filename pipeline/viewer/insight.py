"""Marks that show why an agent does what it does."""

from collections.abc import Callable
from typing import Any

import numpy as np

from pipeline.agents.fsm import State
from pipeline.evolution.pilot import Pilot
from pipeline.planning.playouts import Intent
from pipeline.planning.search import ROOT, Search
from pipeline.viewer.reels import PacManReel
from sim.drawing.scene import Mark, centres
from sim.drawing.sprites import COSTUMES, GREEN, GREY, ORANGE, WHITE, YELLOW
from sim.jit import kernel
from sim.mazes.layout import TILE
from sim.pacman.driver import Driver
from sim.pacman.state import Game
from sim.pacman.world import World

_BESIDE = np.array([(0, -2.6), (0, 1.6), (-3.4, -1.5), (3.4, -1.5)])  # labels, clear of Pac-Man even at an edge

Insight = tuple[list[Mark], str]  # and a line of text


class AgentInsight:
    """The agent plays the episode again beside the reel, since its mind at one tick follows from those before."""

    def __init__(self, reel: PacManReel, make_agent: Callable[[], Any]) -> None:
        self.reel, self.make_agent, self.agent = reel, make_agent, None
        self.seen: list[Insight] = []

    def __call__(self, frame: int, seconds: float) -> Insight:
        if self.agent is None:
            self.agent, self.driver = self.make_agent(), Driver(self.reel.world)
            self.driver.reset(self.reel.seed, self.reel.board)
        world, game = self.driver.world, self.driver.game
        while len(self.seen) <= min(frame, self.reel.last - 1):
            think(self.agent, world, game, self.reel.seed)
            self.seen.append(_explain(self.agent, world, game))
            self.driver.step(self.reel.actions[len(self.seen) - 1])
        return self.seen[frame] if frame < len(self.seen) else ([], "the episode is over")


@kernel
def think(agent: Any, world: World, game: Game, seed: int) -> int:
    if game.status.tick == 0:
        agent.enter(0)
    if game.status.tick == game.status.level_start:
        agent.begin(world, game, seed + game.status.level)
    return agent.choose(world, game)


def _explain(agent: Any, world: World, game: Game) -> Insight:
    here = centres(world, game.pacman.position)
    if isinstance(agent, Pilot):
        return _inputs(agent, world, game)
    if isinstance(agent, Search):
        return _search_values(agent, world, game)
    if hasattr(agent, "sight"):
        state = State(agent.mind.state).name.replace("_", " ").title()
        in_sight = (
            np.flatnonzero(agent.distances[game.pacman.position] <= agent.sight)
            + world.maze.boards[game.status.board].first
        )
        marks = [
            Mark("squares", centres(world, in_sight), ORANGE, 0.3),
            Mark("text", [here - (0, 1.8)], WHITE, text=state),
        ]
        return marks, f"state: {state}; orange is how far it sees"
    if hasattr(agent, "directions"):
        position, ahead = game.pacman.position, []
        first = agent.starts[game.status.board] + game.status.tick - game.status.level_start
        for direction in agent.directions[first : agent.starts[game.status.board + 1]][:60]:
            ahead.append(position := world.maze.spots["next"][position, direction])
        return [Mark("squares", centres(world, np.array(ahead, int)), YELLOW, 0.3)], "the next 60 ticks of its route"
    return [], "this agent keeps no plan"


def _search_values(search: Search, world: World, game: Game) -> Insight:
    root = search.nodes[ROOT]
    arms = {arm: search.nodes[child] for arm, child in enumerate(root.children.tolist()) if child != ROOT}
    chosen = max(arms, key=lambda arm: (arms[arm].visits, arms[arm].promise))
    marks, here = [], centres(world, root.position)
    for direction in {arm % 4 for arm in arms}:
        best = max((arm for arm in arms if arm % 4 == direction), key=lambda arm: arms[arm].visits)
        text = f"{arms[best].promise - arms[chosen].promise:+.0f} ({arms[best].visits})"
        marks.append(Mark("text", [here + _BESIDE[direction]], GREEN if best == chosen else GREY, text=text))
    intent = f"; it means to {Intent(chosen // 4).name.lower()}" if hasattr(search.tactics, "guide") else ""
    return marks, f"last search: value beside the choice (and visits){intent}"


def _inputs(pilot: Pilot, world: World, game: Game) -> Insight:
    encoder, spot, here = pilot.encoder, world.maze.spots[game.pacman.position], centres(world, game.pacman.position)
    marks, kind = [], type(encoder).__name__
    if hasattr(encoder, "radius"):
        corner = np.array([spot.column, spot.row]) - encoder.radius
        marks.append(Mark("box", [corner, corner + 2 * encoder.radius + 2], GREEN))
    if hasattr(encoder, "bearings"):
        foods, left = world.maze.foods[spot.board], np.flatnonzero(game.food)
        tiles, is_dot = (
            np.column_stack([foods["column"], foods["row"]])[left],
            left > world.maze.boards[spot.board].pellets,
        )
        targets = [(tile, GREY) for tile in tiles[~is_dot][: encoder.pellets]]
        targets += [(tiles[is_dot].mean(axis=0) // 1, YELLOW)] if encoder.shows_centroid and is_dot.any() else []
        ghosts = enumerate(game.ghosts[["x", "y"]].tolist()[: encoder.ghosts])
        targets += [(np.array(point) // TILE, COSTUMES[f"ghost{index}"].colour) for index, point in ghosts]
        marks += [Mark("line", [here, tile + 1], colour) for tile, colour in targets]
    if kind in ("Global", "Console"):
        board = world.maze.boards[spot.board]
        marks += [
            Mark("line", [(0, here[1]), (board.width, here[1])], GREEN),
            Mark("line", [(here[0], 0), (here[0], board.height)], GREEN),
        ]
    if kind == "Sensors":
        for direction in (way for way in range(4) if spot.exits >> way & 1):
            distance = encoder.moment.dot[direction] + 1
            place = here + _BESIDE[direction]
            marks.append(Mark("text", [place], GREEN, text=f"dot {distance}" if distance < 10_000 else "no dot"))
    return marks, _CAPTIONS.get(kind, "its inputs")


_CAPTIONS = {
    "Windowed": "inputs: every tile in the green window",
    "Vector": "inputs: walls in the window; lines to the dots' centroid, pellets, ghosts",
    "Global": "inputs: all positions, and the dots on each side of the lines",
    "Console": "inputs: every tile of the board",
    "Sensors": "inputs: maze distances, for each free direction",
}
