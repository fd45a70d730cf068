"""The rules of Pac-Man. `start` sets a game up and `advance` plays a tick; every function changes `game`."""

import sim.pacman.ghosts  # noqa: F401  (declares the brains' methods)
from sim.chance import seed_game
from sim.directions import STILL, has
from sim.jit import Record, rule
from sim.mazes.layout import DOT_POINTS, PELLET_POINTS
from sim.pacman.cage import cage_ghosts, crawl_through_gate, pace, pass_door, release_ghost
from sim.pacman.state import NEVER, End, Game, Mode
from sim.pacman.world import World

FIRST_GHOST_POINTS = 200


@rule
def start(world: World, game: Game, board: int, seed: int) -> None:
    game.memory[:] = 0
    seed_game(game.status, seed)
    game.status.board = board
    game.status.first_death = game.status.blue_ends = NEVER
    game.food[1 : world.maze.boards[board].foods + 1] = 1
    game.pacman.position, game.pacman.heading = world.maze.boards[board].start, STILL
    cage_ghosts(world, game)


@rule
def advance(world: World, game: Game, request: int) -> None:
    run_clock(world, game)
    move_pacman(world, game, request)
    for index in range(len(game.ghosts)):
        move_ghost(world, game, index)
    spot = world.maze.spots[game.pacman.position]
    eat_dots(game, spot)
    if game.food[spot.pellet]:
        eat_pellet(world, game, spot.pellet)
    caught = meet_ghosts(game, spot)
    game.status.end = ending(world, game, caught)


@rule
def run_clock(world: World, game: Game) -> None:
    game.status.tick += 1
    if game.status.tick == game.status.blue_ends:
        recolour(game, Mode.BLUE, Mode.HUNTING)
    if game.status.tick == game.status.next_release:
        release_ghost(world, game)


@rule
def recolour(game: Game, old: Mode, new: Mode) -> None:
    for index in range(len(game.ghosts)):
        if game.ghosts[index].mode == old:
            game.ghosts[index].mode = new


@rule
def move_pacman(world: World, game: Game, request: int) -> None:
    """He takes the step that he asks for, or else repeats his last one, or else stays."""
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
    ghost, home = game.ghosts[index], world.maze.homes[game.status.board, index]
    if Mode.CAGED < ghost.mode < Mode.HUNTING:
        pass_door(world, game, ghost, home)
    if ghost.mode == Mode.CAGED:
        pace(ghost, home)
    elif ghost.mode < Mode.DEAD:
        crawl_through_gate(ghost, home)
    elif keeps_pace(world, ghost):
        ghost.heading, ghost.passing = world.brain.steer(world, game, index), False
        ghost.position = world.maze.spots[ghost.position].next[ghost.heading]
        ghost.x, ghost.y = world.maze.spots[ghost.position].x, world.maze.spots[ghost.position].y


@rule
def keeps_pace(world: World, ghost: Record) -> bool:
    """Whether a ghost in the maze steps on this tick."""
    ghost.credit += world.rules.ghost_speed
    if ghost.credit < 1:
        return False
    ghost.credit -= 1
    return True


@rule
def dot_in_block(game: Game, spot: Record) -> bool:
    food = game.food
    return food[spot.block[0]] | food[spot.block[1]] | food[spot.block[2]] | food[spot.block[3]] != 0


@rule
def eat_dots(game: Game, spot: Record) -> None:
    """A dot in his block makes him eat every dot that he touches."""
    if dot_in_block(game, spot):
        for index in range(spot.reach):
            if game.food[spot.covered[index]]:
                eat(game, spot.covered[index], DOT_POINTS)


@rule
def eat(game: Game, food: int, points: int) -> None:
    game.food[food] = 0
    game.meals[game.status.eaten] = food
    game.status.eaten += 1
    game.status.dot_score += points
    award(game, points)


@rule
def award(game: Game, points: int) -> None:
    game.status.score += points
    game.status.last_points = game.status.tick


@rule
def eat_pellet(world: World, game: Game, pellet: int) -> None:
    eat(game, pellet, PELLET_POINTS)
    game.status.blue_ends = game.status.tick + world.rules.blue_ticks
    game.status.ghost_points = FIRST_GHOST_POINTS
    recolour(game, Mode.HUNTING, Mode.BLUE)
    for index in range(len(game.ghosts)):
        pass_door(world, game, game.ghosts[index], world.maze.homes[game.status.board, index])
        world.brain.startle(world, game, index)


@rule
def meet_ghosts(game: Game, spot: Record) -> bool:
    """Eat the blue ghosts that he touches, and tell whether a hunting one caught him."""
    caught = False
    for index in range(len(game.ghosts)):
        ghost = game.ghosts[index]
        if ghost.mode >= Mode.HUNTING and touches(spot, ghost):
            if ghost.mode == Mode.HUNTING:
                caught = True
                game.status.first_death = game.status.tick
            else:
                eat_ghost(game, ghost)
    return caught


@rule
def touches(spot: Record, ghost: Record) -> bool:
    return (abs(spot.x - ghost.x + 2) <= 28) & (abs(spot.y - ghost.y + 2) <= 28)


@rule
def eat_ghost(game: Game, ghost: Record) -> None:
    ghost.mode = Mode.DEAD
    award(game, game.status.ghost_points)
    game.status.ghost_points *= 2
    game.status.ghosts_eaten += 1


@rule
def ending(world: World, game: Game, caught: bool) -> End:
    status, rules = game.status, world.rules
    if status.tick - status.last_move > rules.stall_ticks:
        return End.STALL
    if status.tick - status.last_points > rules.score_stall_ticks:
        return End.SCORE_STALL
    if caught:
        return End.DEAD
    if status.eaten == world.maze.boards[status.board].foods:
        return End.CLEARED
    return End.TIME if status.tick >= rules.max_ticks else End.PLAYING
