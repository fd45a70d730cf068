"""A ghost's life outside the maze: waiting, being released, leaving and coming home."""

from sim.actions import DOWN, LEFT, RIGHT, UP
from sim.chance import below
from sim.jit import Record, rule
from sim.mazes.layout import STEP
from sim.pacman.state import NEVER, Game, Mode
from sim.pacman.world import World

CRAWL = 2  # pixels a tick, on the timer; on a schedule they move a whole STEP


@rule
def cage_ghosts(world: World, game: Game) -> None:
    """Put all ghosts in the cage, and start the wait for their release.

    On a schedule, the first is out after `release_ticks` and each later one half that after it.
    """
    wait = world.rules.release_ticks
    game.status.next_release = NEVER if world.rules.on_schedule else game.status.tick + wait
    for index in range(len(game.ghosts)):
        cage_ghost(world, game, index, wait + index * wait // 2)


@rule
def cage_ghost(world: World, game: Game, index: int, wait: int) -> None:
    """Put a ghost at its place in the cage. On a schedule, it is due in the maze after `wait` ticks."""
    ghost, home = game.ghosts[index], world.maze.homes[game.status.board, index]
    ghost.position, ghost.x, ghost.y = home.door, home.start_x, home.inside_y
    ghost.mode, ghost.heading, ghost.credit = Mode.CAGED, RIGHT, 0
    ghost.passing = ghost.reverses = False
    ghost.due = game.status.tick + wait if world.rules.on_schedule else NEVER


@rule
def ticks_to_door(world: World, ghost: Record, home: Record) -> int:
    """The ticks that a ghost in the cage needs to reach its door, once it is leaving."""
    pace = STEP if world.rules.on_schedule else CRAWL
    return (abs(ghost.x - home.door_x) + pace - 1) // pace + (ghost.y - home.door_y) // pace


@rule
def leave_if_due(world: World, game: Game, ghost: Record, home: Record) -> None:
    """Have a caged ghost set out in time to be in the maze on the tick that the schedule gives."""
    is_due = ghost.due - game.status.tick <= ticks_to_door(world, ghost, home) + 2  # its next pace may cost one
    if is_due and not home.walled_off:
        ghost.mode = Mode.LEAVING


@rule
def release_ghost(world: World, game: Game) -> None:
    """Let out the first caged ghost. With none, the timer stops until one returns."""
    game.status.next_release = NEVER
    for index in range(len(game.ghosts)):
        if game.ghosts[index].mode == Mode.CAGED and not world.maze.homes[game.status.board, index].walled_off:
            game.ghosts[index].mode = Mode.LEAVING
            game.status.next_release = game.status.tick + world.rules.release_ticks
            return


@rule
def pass_door(world: World, game: Game, ghost: Record, home: Record) -> None:
    """Change the mode of a ghost that has come to either end of the passage through the gate."""
    if (
        ghost.mode == Mode.LEAVING
        and ghost.x == home.door_x
        and ghost.y == home.door_y
        and game.status.tick >= ghost.due
    ):
        ghost.mode, ghost.heading = Mode.HUNTING, LEFT + below(game.status, 2)
    if ghost.mode == Mode.DEAD and ghost.position == home.door and not ghost.passing:
        ghost.mode, ghost.heading = Mode.ENTERING, DOWN
    if ghost.mode == Mode.ENTERING and ghost.y == home.inside_y:
        ghost.mode, ghost.heading = Mode.CAGED, RIGHT
        if game.status.next_release == NEVER:
            game.status.next_release = game.status.tick + world.rules.release_ticks


@rule
def pace_cage(ghost: Record, home: Record) -> None:
    """Move a waiting ghost to and fro in the cage."""
    if ghost.x == (home.right if ghost.heading == RIGHT else home.left):
        ghost.heading = LEFT if ghost.heading == RIGHT else RIGHT
    ghost.x = min(max(ghost.x + (CRAWL if ghost.heading == RIGHT else -CRAWL), home.left), home.right)


@rule
def crawl_through_gate(world: World, ghost: Record, home: Record) -> None:
    """Move a ghost on its way through the gate: down if it is entering, or else across to the door and up."""
    pace = STEP if world.rules.on_schedule else CRAWL
    if ghost.mode == Mode.ENTERING:
        ghost.y += CRAWL
    elif ghost.x != home.door_x:
        ghost.heading = RIGHT if ghost.x < home.door_x else LEFT
        ghost.x += min(max(home.door_x - ghost.x, -pace), pace)
    else:
        ghost.heading, ghost.y = UP, max(ghost.y - pace, home.door_y)
