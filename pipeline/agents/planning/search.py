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
from sim.jit import Array, Record, copy_into, fields, new_record, rule, signed
from sim.pacman.episodes import Agent
from sim.pacman.ghosts import stand_in
from sim.pacman.rules import advance
from sim.pacman.state import End, Game
from sim.pacman.world import World
from sim.parts import PartOptions, implements

MAX_INTENTS = 4
DIRECTIONS = 4
ARMS = DIRECTIONS * MAX_INTENTS  # at the root, arm DIRECTIONS * intent + direction; below it, the direction alone
ROOT = 0
NO_CHILD = ROOT  # the root is no node's child
_UNSEEN = 0xFFFFFFFF  # as a position
NODE = fields(
    total="f8",  # the sum of the values of its visits
    value="f8",
    visits="i4",
    position="u4",  # where its arms are chosen
    children=f"{ARMS}u4",  # a node for each arm, or NO_CHILD
)
TALLY = fields(
    ticks="i8",  # simulated so far
    nodes="i4",  # in use
    next_search="i4",  # the tick from which it searches again, even in mid-corridor
)


class SearchOptions(PartOptions, frozen=True):
    """The settings that all tree searches have. conf/agent/mcts.yaml explains each."""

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

    def start_playout(self, intent: int) -> None:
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
    """The agent that chooses by a fresh tree search, at each junction and at least every `stride` ticks."""

    tactics: Any
    model: World  # the world that is simulated, which may have cheaper ghosts
    future: Game  # the state of this simulation
    nodes: Array  # NODE
    path: Array  # uint32: the nodes of this simulation
    simulations: int
    exploration: float
    turn_cost: float
    stride: int
    expand_after: int
    greedy_backup: bool
    stream: Record
    tally: Record  # TALLY

    def reset(self, world: World, game: Game, seeds: PlayerSeeds) -> None:
        seed_player(self.stream, seeds)
        self.tactics.reset(world, game, seeds[1:])
        self.tally.next_search = 0

    def choose(self, world: World, game: Game) -> int:
        spot = world.maze.spots[game.pacman.position]
        heading = game.pacman.heading
        if game.status.tick < self.tally.next_search and not spot.junction and heading != STILL:
            forward = MEMBERS[onward(spot.exits, heading), 0]
            if self.tactics.playout(world, game) == forward:
                return forward
        self.tally.next_search = game.status.tick + self.stride
        arms = 0  # a mask: each exit with each intent
        for intent in range(self.tactics.prepare(world, game)):
            arms |= signed(spot.exits) << (DIRECTIONS * intent)
        self.tally.nodes = 0
        _new_node(self, game.pacman.position)
        seed = draw_bits(self.stream)
        for _ in range(self.simulations):
            _simulate(self, game, arms, seed)
        arm = _most_visited(self.nodes)
        self.tactics.start_playout(arm // DIRECTIONS)  # until the next search, he moves as its playouts would
        return arm % DIRECTIONS

    def explain(self, world: World, game: Game) -> Explanation:
        root = self.nodes[ROOT]
        arms = {arm: self.nodes[child] for arm, child in enumerate(root.children.tolist()) if child != NO_CHILD}
        chosen = max(arms, key=lambda arm: (arms[arm].visits, arms[arm].value))
        here = centres(world, root.position)
        marks = []
        for direction in {arm % DIRECTIONS for arm in arms}:
            best = max((arm for arm in arms if arm % DIRECTIONS == direction), key=lambda arm: arms[arm].visits)
            text = f"{arms[best].value - arms[chosen].value:+.0f} ({arms[best].visits})"
            marks.append(Mark("text", [here + BESIDE[direction]], GREEN if best == chosen else GREY, text=text))
        intent = self.tactics.describe(chosen // DIRECTIONS)
        return Explanation(marks, f"last search: value beside the choice (and visits){intent}")


@rule
def _simulate(search: Search, game: Game, arms: int, seed: np.uint64) -> None:
    """Play one future, down the tree and on through a playout, and back its value up."""
    future = search.future
    world = search.model
    nodes = search.nodes
    tactics = search.tactics
    copy_into(future.memory, game.memory)
    arm = _select(search, ROOT, arms)
    node = _descend(search, ROOT, arm)
    # Each arm meets the same futures in the same order, so that luck cancels between them.
    future.status.random = scrambled(seed + np.uint64(nodes[node].visits))
    search.path[0] = ROOT
    search.path[1] = node
    depth = 2
    tactics.start_playout(arm // DIRECTIONS)
    direction = arm % DIRECTIONS
    in_tree = nodes[node].visits >= search.expand_after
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
            node = _descend(search, node, direction)
            search.path[depth] = node
            depth += 1
            in_tree = nodes[node].visits >= search.expand_after
        else:
            direction = tactics.playout(world, future)
    search.tally.ticks += future.status.tick - game.status.tick
    turn_cost = search.turn_cost if arm % DIRECTIONS == OPPOSITE[game.pacman.heading] else 0.0
    value = tactics.evaluate(world, game, future) - turn_cost
    for index in range(depth - 1, -1, -1):
        _back_up(search, nodes[search.path[index]], value)


@rule
def _back_up(search: Search, node: Record, value: float) -> None:
    """Count a simulation in a node's value.

    That value is the mean, or with `greedy_backup`, that of its most visited child: the rest were only trials.
    """
    node.visits += 1
    node.total += value
    node.value = node.total / node.visits
    if not search.greedy_backup:
        return
    most = search.expand_after - 1
    for direction in range(DIRECTIONS):
        child = search.nodes[node.children[direction]]
        if node.children[direction] != NO_CHILD and child.visits > most:
            node.value = child.value
            most = child.visits


@rule
def _select(search: Search, parent: int, arms: int) -> int:
    """An arm that has not been tried, or else the one with the highest upper confidence bound."""
    log_visits = math.log(max(search.nodes[parent].visits, 1))
    arm_count = ARMS if parent == ROOT else DIRECTIONS
    best = 0
    highest = -np.inf
    for arm in range(arm_count):
        if has(arms, arm):
            if search.nodes[parent].children[arm] == NO_CHILD:
                return arm
            child = search.nodes[search.nodes[parent].children[arm]]
            bound = child.value + search.exploration * math.sqrt(log_visits / child.visits)
            if bound > highest:
                best = arm
                highest = bound
    return best


@rule
def _descend(search: Search, parent: int, arm: int) -> int:
    """The child that an arm leads to. It is added to the tree if it is new."""
    if search.nodes[parent].children[arm] == NO_CHILD:
        search.nodes[parent].children[arm] = _new_node(search, _UNSEEN)
    return search.nodes[parent].children[arm]


@rule
def _new_node(search: Search, position: int) -> int:
    node = search.nodes[search.tally.nodes]
    node.total = 0
    node.visits = 0
    node.position = position
    node.children[:] = NO_CHILD
    search.tally.nodes += 1
    return search.tally.nodes - 1


@rule
def _most_visited(nodes: Array) -> int:
    """The root's most visited arm. A tie goes to the higher value."""
    best = 0
    most = 0
    highest = -np.inf
    for arm in range(ARMS):
        child = nodes[nodes[ROOT].children[arm]]
        if nodes[ROOT].children[arm] != NO_CHILD and (child.visits, child.value) > (most, highest):
            best = arm
            most = child.visits
            highest = child.value
    return best


@rule
def cleared_level(world: World, game: Game, future: Game) -> bool:
    """Whether a simulation that stops with its level has eaten all of it."""
    if future.status.level == game.status.level:
        return future.status.eaten == world.maze.boards[game.status.board].foods
    return future.status.tick - game.status.level_start < world.rules.max_ticks


def new_search(tactics: Any, options: SearchOptions, world: World) -> Search:
    """A search with these tactics, and room for a node from each simulation."""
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
        tally=new_record(TALLY),
    )
