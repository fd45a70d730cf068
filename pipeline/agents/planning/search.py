"""Monte Carlo tree search over drawn futures: select, expand, simulate, back up.

The tree holds Pac-Man's choices alone, from junction to junction, with no reversing below the root. The
ghosts are drawn afresh in every simulation, from the search's own stream. What differs between searches
is their `Tactics`.
"""

import math
from abc import abstractmethod
from typing import Annotated, Any, NamedTuple, Protocol

import numpy as np
from msgspec import Meta

from sim.actions import STILL
from sim.chance import PlayerSeeds, draw_bits, new_stream, scrambled, seed_player
from sim.directions import MEMBERS, OPPOSITE, has, onward
from sim.drawing.colours import GREEN, GREY
from sim.drawing.marks import BESIDE, Explanation, Mark, centres
from sim.jit import Array, Record, copy_into, fields, new_record, rule
from sim.pacman.episodes import Agent
from sim.pacman.ghosts import stand_in
from sim.pacman.rules import advance
from sim.pacman.state import End, Game
from sim.pacman.world import World
from sim.parts import PartOptions, implements

MAX_INTENTS = 4
ARMS = 4 * MAX_INTENTS  # at the root, arm 4 * intent + direction
ROOT = 0
_UNSEEN = 0xFFFFFFFF  # as a position
NODE = fields(
    total="f8", value="f8", visits="i4", position="u4", children=f"{ARMS}u4"
)  # `total` is the sum over the visits


class SearchOptions(PartOptions, frozen=True):
    simulations: Annotated[int, Meta(ge=1, le=1_000_000)]
    exploration: Annotated[float, Meta(ge=0, le=1e6)]
    stride: Annotated[int, Meta(ge=1, le=1000)]
    turn_cost: Annotated[float, Meta(ge=0, le=1e6)]
    greedy_backup: bool
    expand_after: Annotated[int, Meta(ge=1, le=1_000_000)]


class Tactics(Protocol):
    """How a search plays a future out, and what it makes of the result."""

    def reset(self, world: World, game: Game, seeds: PlayerSeeds) -> None:
        """Get ready for an episode or its next level."""

    def prepare(self, world: World, game: Game) -> int:
        """Get ready to search from this state, and return how many intents the playouts may have."""
        return 1

    def start_rollout(self, intent: int) -> None:
        """Get ready for one simulation."""

    @abstractmethod
    def playout(self, world: World, future: Game) -> int:
        """The direction to take outside the tree."""

    def has_seen_enough(self, game: Game, future: Game) -> bool:
        """Whether a simulation stops before its game ends."""
        return False

    @abstractmethod
    def evaluate(self, world: World, game: Game, future: Game) -> float:
        """The value of the state that a simulation ends in."""

    def describe(self, intent: int) -> str:
        """For the viewer: what to add to its caption about an intent. It is never compiled."""
        return ""


@implements(Agent)
class Search(NamedTuple):
    tactics: Any
    model: World
    future: Game
    nodes: Array  # NODE
    path: Array  # uint32: the nodes of this simulation
    simulations: int
    exploration: float
    turn_cost: float
    stride: int
    expand_after: int
    greedy_backup: bool
    stream: Record
    tally: Record

    def reset(self, world: World, game: Game, seeds: PlayerSeeds) -> None:
        seed_player(self.stream, seeds)
        self.tactics.reset(world, game, seeds[1:])
        self.tally.due = 0

    def choose(self, world: World, game: Game) -> int:
        spot, heading = world.maze.spots[game.pacman.position], game.pacman.heading
        if game.status.tick < self.tally.due and not spot.junction and heading != STILL:
            ahead = MEMBERS[onward(spot.exits, heading), 0]
            if self.tactics.playout(world, game) == ahead:
                return ahead
        self.tally.due = game.status.tick + self.stride
        arms = spot.exits * (0x1111 >> 4 * (MAX_INTENTS - self.tactics.prepare(world, game)))
        self.tally.nodes = 0
        _new_node(self, game.pacman.position)
        futures = draw_bits(self.stream)
        for _ in range(self.simulations):
            _simulate(self, game, arms, futures)
        arm = _most_visited(self.nodes)
        self.tactics.start_rollout(arm // 4)
        return arm % 4

    def explain(self, world: World, game: Game) -> Explanation:
        root = self.nodes[ROOT]
        arms = {arm: self.nodes[child] for arm, child in enumerate(root.children.tolist()) if child != ROOT}
        chosen = max(arms, key=lambda arm: (arms[arm].visits, arms[arm].value))
        marks, here = [], centres(world, root.position)
        for direction in {arm % 4 for arm in arms}:
            best = max((arm for arm in arms if arm % 4 == direction), key=lambda arm: arms[arm].visits)
            text = f"{arms[best].value - arms[chosen].value:+.0f} ({arms[best].visits})"
            marks.append(Mark("text", [here + BESIDE[direction]], GREEN if best == chosen else GREY, text=text))
        intent = self.tactics.describe(chosen // 4)
        return Explanation(marks, f"last search: value beside the choice (and visits){intent}")


@rule
def _simulate(search: Search, game: Game, arms: int, futures: np.uint64) -> None:
    future, world, nodes, tactics = search.future, search.model, search.nodes, search.tactics
    copy_into(future.memory, game.memory)
    arm = _select(search, ROOT, arms)
    node = _descend(search, ROOT, arm)
    # Each arm meets the same futures in the same order, so that luck cancels between them.
    future.status.random = scrambled(futures + np.uint64(nodes[node].visits))
    search.path[0], search.path[1], depth = ROOT, node, 2
    tactics.start_rollout(arm // 4)
    direction, in_tree = arm % 4, nodes[node].visits >= search.expand_after
    while True:
        advance(world, future, direction)
        if future.status.end != End.PLAYING or tactics.has_seen_enough(game, future):
            break
        spot = world.maze.spots[future.pacman.position]
        if in_tree and spot.junction:
            if nodes[node].position == _UNSEEN:
                nodes[node].position = future.pacman.position
            in_tree = nodes[node].position == future.pacman.position  # a playout may have turned him round
        if in_tree and spot.junction:
            direction = _select(search, node, onward(spot.exits, future.pacman.heading))
            node = search.path[depth] = _descend(search, node, direction)
            depth, in_tree = depth + 1, nodes[node].visits >= search.expand_after
        else:
            direction = tactics.playout(world, future)
    search.tally.ticks += future.status.tick - game.status.tick
    value = tactics.evaluate(world, game, future) - search.turn_cost * (arm % 4 == OPPOSITE[game.pacman.heading])
    for index in range(depth - 1, -1, -1):
        _back_up(search, nodes[search.path[index]], value)


@rule
def _back_up(search: Search, node: Record, value: float) -> None:
    """A node's value is its mean, or if greedy, that of its most visited child: the rest were only trials."""
    node.visits += 1
    node.total += value
    node.value, most = node.total / node.visits, search.expand_after - 1
    for direction in range(4 if search.greedy_backup else 0):
        child = search.nodes[node.children[direction]]
        if node.children[direction] != ROOT and child.visits > most:
            node.value, most = child.value, child.visits


@rule
def _select(search: Search, parent: int, arms: int) -> int:
    """An arm that has not been tried, or else the one with the highest upper confidence bound."""
    best, highest, log_visits = 0, -np.inf, math.log(max(search.nodes[parent].visits, 1))
    for arm in range(ARMS if parent == ROOT else 4):
        if has(arms, arm):
            if search.nodes[parent].children[arm] == ROOT:
                return arm
            child = search.nodes[search.nodes[parent].children[arm]]
            bound = child.value + search.exploration * math.sqrt(log_visits / child.visits)
            best, highest = (arm, bound) if bound > highest else (best, highest)
    return best


@rule
def _descend(search: Search, parent: int, arm: int) -> int:
    if search.nodes[parent].children[arm] == ROOT:
        search.nodes[parent].children[arm] = _new_node(search, _UNSEEN)
    return search.nodes[parent].children[arm]


@rule
def _new_node(search: Search, position: int) -> int:
    node = search.nodes[search.tally.nodes]
    node.total, node.visits, node.position = 0, 0, position
    node.children[:] = ROOT
    search.tally.nodes += 1
    return search.tally.nodes - 1


@rule
def _most_visited(nodes: Array) -> int:
    """Between arms that were visited as often, the better one."""
    best, most, highest = 0, 0, -np.inf
    for arm in range(ARMS):
        child = nodes[nodes[ROOT].children[arm]]
        if nodes[ROOT].children[arm] != ROOT and (child.visits, child.value) > (most, highest):
            best, most, highest = arm, child.visits, child.value
    return best


@rule
def cleared_level(world: World, game: Game, future: Game) -> bool:
    """Whether a simulation that stops with its level has eaten all of it."""
    if future.status.level == game.status.level:
        return future.status.eaten == world.maze.boards[game.status.board].foods
    return future.status.tick - game.status.level_start < world.rules.max_ticks


def new_search(tactics: Any, options: SearchOptions, world: World) -> Search:
    return Search(
        tactics=tactics,
        model=stand_in(world),
        future=world.new_game(),
        nodes=np.zeros(options.simulations + 1, NODE),
        path=np.zeros(options.simulations + 1, np.uint32),
        simulations=options.simulations,
        exploration=options.exploration,
        stride=options.stride,
        turn_cost=options.turn_cost,
        greedy_backup=options.greedy_backup,
        expand_after=options.expand_after,
        stream=new_stream(),
        tally=new_record(fields(ticks="i8", nodes="i4", due="i4")),
    )
