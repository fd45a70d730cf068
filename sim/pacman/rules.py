"""The rules of Pac-Man. `start` sets a game up and `advance` plays a tick; every function changes `game`."""

import numpy as np

from sim.actions import STILL
from sim.chance import seed_game, uniform
from sim.directions import ANY, COUNT, MEMBERS, OPPOSITE, has, must_decide, onward
from sim.jit import Record, rule, signed
from sim.mazes.layout import DOT_POINTS, PELLET_POINTS
from sim.pacman.cage import (
    cage_ghost,
    cage_ghosts,
    crawl_through_gate,
    leave_if_due,
    pace_cage,
    pass_door,
    release_ghost,
)
from sim.pacman.state import NEVER, End, Game, Mode
from sim.pacman.world import World

FIRST_GHOST_POINTS = 200
BOX = 24  # pixels apart on each axis, at most


@rule
def start(world: World, game: Game, board: int, seed: int) -> None:
    """Set a game up for a new episode on a board."""
    game.memory[:] = 0
    seed_game(game.status, seed)
    game.status.first_death = NEVER
    start_level(world, game, board)


@rule
def start_level(world: World, game: Game, board: int) -> None:
    """Fill a board with food, set the level's blue time, and start a life there."""
    status, foods = game.status, world.maze.boards[board].foods
    status.board, status.eaten, status.level_start = board, 0, status.tick
    status.blue_ticks = max(round(world.rules.blue_ticks * world.rules.blue_decay**status.level), 1)
    game.food[1 : foods + 1], game.food[foods + 1 :] = 1, 0
    start_life(world, game)


@rule
def start_life(world: World, game: Game) -> None:
    """Put Pac-Man on his start and the ghosts in the cage, and restart the stall clocks."""
    game.pacman.position, game.pacman.heading = world.maze.boards[game.status.board].start, STILL
    game.status.last_move = game.status.last_points = game.status.tick
    game.status.blue_ends = NEVER
    cage_ghosts(world, game)


@rule
def advance(world: World, game: Game, request: int) -> None:
    """Play one tick, in which Pac-Man requests a direction."""
    run_clock(world, game)
    move_pacman(world, game, request)
    for index in range(len(game.ghosts)):
        move_ghost(world, game, index)
    spot = world.maze.spots[game.pacman.position]
    eat_dots(game, spot)
    if game.food[spot.pellet]:
        eat_pellet(world, game, spot.pellet)
    caught = meet_ghosts(world, game, spot)
    game.status.end = settle(world, game, caught)


@rule
def run_clock(world: World, game: Game) -> None:
    """Count the tick. Blue time may end, a ghost may be released, and by chance the ghosts may reverse."""
    game.status.tick += 1
    if game.status.tick == game.status.blue_ends:
        recolour(game, Mode.BLUE, Mode.HUNTING)
    if game.status.tick == game.status.next_release:
        release_ghost(world, game)
    if world.rules.reverse_chance and len(game.ghosts) and uniform(game.status) < world.rules.reverse_chance:
        reverse_ghosts(game)


@rule
def reverse_ghosts(game: Game) -> None:
    """Have each hunting or blue ghost turn round at its next step."""
    for index in range(len(game.ghosts)):
        game.ghosts[index].reverses = game.ghosts[index].mode >= Mode.HUNTING


@rule
def recolour(game: Game, old: Mode, new: Mode) -> None:
    """Put each ghost that is in one mode into another."""
    for index in range(len(game.ghosts)):
        if game.ghosts[index].mode == old:
            game.ghosts[index].mode = new


@rule
def move_pacman(world: World, game: Game, request: int) -> None:
    """Move Pac-Man. He takes the step that he asks for, or else repeats his last one, or else stays."""
    pacman = game.pacman
    spot = world.maze.spots[pacman.position]
    direction = request if has(spot.exits, request) else pacman.heading
    if has(spot.exits, direction):
        pacman.position, pacman.heading = spot.next[direction], direction
        game.status.last_move = game.status.tick
    else:
        pacman.heading = STILL


@rule
def move_ghost(world: World, game: Game, index: int) -> None:
    """Move a ghost in the cage, through the gate or in the maze, where the brain picks if there is a choice."""
    ghost, home = game.ghosts[index], world.maze.homes[game.status.board, index]
    if Mode.CAGED < ghost.mode < Mode.HUNTING:
        pass_door(world, game, ghost, home)
    if ghost.mode == Mode.CAGED:
        pace_cage(ghost, home)
        if world.rules.on_schedule:
            leave_if_due(world, game, ghost, home)
    elif ghost.mode < Mode.DEAD:
        crawl_through_gate(world, ghost, home)
    elif keeps_pace(world, ghost):
        ways = ghost_ways(world, ghost)
        way = MEMBERS[ways, 0] if COUNT[ways] == 1 else world.brain.choose_way(world, game, index, signed(ways))
        position = world.maze.spots[ghost.position].next[np.uint8(way)]
        spot = world.maze.spots[position]
        ghost.position, ghost.x, ghost.y, ghost.heading = position, spot.x, spot.y, way
        ghost.passing = ghost.reverses = False


def _ways(may_reverse: int, must_reverse: int, exits: int, heading: int) -> int:
    """The mask of the directions that a ghost may take next. It keeps its heading until it can turn."""
    if must_reverse and has(exits, OPPOSITE[heading]):
        return 1 << OPPOSITE[heading]
    if not must_decide(exits, heading):
        return 1 << heading
    return exits if may_reverse else onward(exits, heading)


_WAYS = np.fromfunction(np.vectorize(_ways), (2, 2, ANY + 1, 4), dtype=int).astype(np.uint8)


@rule
def ghost_ways(world: World, ghost: Record) -> int:
    """The `_ways` of a ghost, looked up: their branches would be hard to predict."""
    exits = world.maze.spots[ghost.position].exits
    return _WAYS[np.uint8(world.rules.ghosts_may_reverse), np.uint8(ghost.reverses), exits, ghost.heading]


@rule
def keeps_pace(world: World, ghost: Record) -> bool:
    """Add a tick's speed to a ghost's credit, and tell whether that pays for a step."""
    ghost.credit += world.rules.ghost_speed * (world.rules.blue_speed if ghost.mode == Mode.BLUE else np.float32(1))
    if ghost.credit < 1:
        return False
    ghost.credit -= 1
    return True


@rule
def dot_in_block(game: Game, spot: Record) -> bool:
    """Whether a dot is left in the 2 x 2 tiles of a sprite at this spot."""
    food = game.food
    # No branches: this runs on every tick, and which tile has a dot is hard to predict.
    return food[spot.block[0]] | food[spot.block[1]] | food[spot.block[2]] | food[spot.block[3]] != 0


@rule
def eat_dots(game: Game, spot: Record) -> None:
    """Eat every dot that Pac-Man touches, if one is in his block."""
    if dot_in_block(game, spot):
        for index in range(spot.reach):
            if game.food[spot.covered[index]]:
                eat(game, spot.covered[index], DOT_POINTS)


@rule
def eat(game: Game, food: int, points: int) -> None:
    """Take a dot or a pellet off the board, and score it."""
    game.food[food] = 0
    game.meals[game.status.eaten] = food
    game.status.eaten += 1
    game.status.dot_score += points
    award(game, points)


@rule
def award(game: Game, points: int) -> None:
    """Add points to the score, and restart the count of ticks without points."""
    game.status.score += points
    game.status.last_points = game.status.tick


@rule
def eat_pellet(world: World, game: Game, pellet: int) -> None:
    """Eat a pellet: blue time starts afresh, and the hunting ghosts turn blue."""
    eat(game, pellet, PELLET_POINTS)
    game.status.blue_ends = game.status.tick + game.status.blue_ticks
    game.status.ghost_points = FIRST_GHOST_POINTS
    recolour(game, Mode.HUNTING, Mode.BLUE)
    if world.rules.pellet_reverses:
        reverse_ghosts(game)
    for index in range(len(game.ghosts)):
        pass_door(world, game, game.ghosts[index], world.maze.homes[game.status.board, index])
        world.brain.on_pellet(world, game, index)


@rule
def meet_ghosts(world: World, game: Game, spot: Record) -> bool:
    """Eat the blue ghosts that he touches, and tell whether a hunting one caught him."""
    caught = False
    for index in range(len(game.ghosts)):
        ghost = game.ghosts[index]
        if touches(world, game, spot, ghost) and ghost.mode >= Mode.HUNTING:
            if ghost.mode == Mode.HUNTING:
                caught = True
            else:
                eat_ghost(world, game, index)
    return caught


@rule
def touches(world: World, game: Game, spot: Record, ghost: Record) -> bool:
    """Whether Pac-Man, who is at this spot, is in contact with a ghost in the maze."""
    # `max` and `|` do not branch, as `and` and `or` would for each ghost on every tick.
    if world.rules.box_contact:
        return max(abs(spot.x - ghost.x), abs(spot.y - ghost.y)) <= BOX
    at, near = ghost.position, spot.next
    return (at == game.pacman.position) | (at == near[0]) | (at == near[1]) | (at == near[2]) | (at == near[3])


@rule
def eat_ghost(world: World, game: Game, index: int) -> None:
    """Eat a blue ghost, which doubles the next one's points. It walks home, or on a schedule is caged at once."""
    game.ghosts[index].mode = Mode.DEAD
    if world.rules.on_schedule:
        cage_ghost(world, game, index, world.rules.release_ticks)
    award(game, game.status.ghost_points)
    game.status.ghost_points *= 2
    game.status.ghosts_eaten += 1


@rule
def lives_left(world: World, game: Game) -> int:
    """Pac-Man's lives, counting the one that he is playing."""
    return world.rules.lives + (0 < world.rules.extra_life_score <= game.status.score) - game.status.deaths


@rule
def ticks_left(world: World, game: Game) -> int:
    """The ticks until this level's time runs out."""
    return world.rules.max_ticks - (game.status.tick - game.status.level_start)


@rule
def settle(world: World, game: Game, caught: bool) -> End:
    """End the episode, or go on with the same life, the next life or the next level."""
    status, rules = game.status, world.rules
    if caught:
        status.first_death = status.first_death if status.deaths else status.tick
        status.deaths += 1
    if status.tick - status.last_move > rules.stall_ticks:
        return End.STALL
    if status.tick - status.last_points > rules.score_stall_ticks:
        return End.SCORE_STALL
    if caught and lives_left(world, game) == 0:
        return End.DEAD
    is_clear = status.eaten == world.maze.boards[status.board].foods
    if is_clear or ticks_left(world, game) <= 0:
        status.ran_out |= not is_clear
        if status.level + 1 == rules.levels:
            return End.TIME if status.ran_out else End.CLEARED
        status.level += 1
        start_level(world, game, (status.board + 1) % len(world.maze.boards))
    elif caught:
        start_life(world, game)
    return End.PLAYING
