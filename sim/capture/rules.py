"""The rules of capture the flag. `start` sets a match up and `advance` plays a move; both change `match`."""

from sim.actions import STOP
from sim.capture.field import BLUE, RED, Field
from sim.capture.maps import SPARE_DOTS
from sim.capture.state import PLAYERS, Match
from sim.chance import below, seed_game
from sim.jit import copy_into, rule

TIE = -1


@rule
def start(field: Field, match: Match, seed: int) -> None:
    """Set a match up: all food in place, each player on its start, and a coin for who begins."""
    match.memory[:] = 0
    seed_game(match.status, seed)
    match.status.mover = below(match.status, 2)
    copy_into(match.dots, field.dots)
    copy_into(match.capsules, field.capsules)
    for cell in range(len(field.cells)):
        match.status.left[field.cells[cell].side] += field.dots[cell]
    for index in range(PLAYERS):
        match.players[index].seen = True
        send_home(field, match, index)


@rule
def legal_actions(field: Field, match: Match, index: int) -> int:
    """The mask of the actions that a player may take. STOP is always one."""
    return field.cells[match.players[index].cell].exits | 1 << STOP


@rule
def advance(field: Field, match: Match, action: int) -> None:
    """Play one move: the mover takes a legal action, and the turn passes on."""
    status, index = match.status, match.status.mover
    player = match.players[index]
    was_invading = player.invading
    player.cell = field.cells[player.cell].next[action]
    player.heading = player.heading if action == STOP else action
    player.invading = field.cells[player.cell].side != index % 2
    if player.invading if field.rules.carries else was_invading:
        eat(field, match, index)
    if player.carrying and not (player.invading and field.rules.carries):
        bank(field, match, index)
    for opponent in range(1 - index % 2, PLAYERS, 2):
        if match.players[opponent].cell == player.cell:
            clash(field, match, index, opponent)
    player.scared = max(player.scared - 1, 0)
    status.moves, status.mover = status.moves + 1, (index + 1) % PLAYERS
    status.over |= status.moves >= field.rules.max_moves


@rule
def eat(field: Field, match: Match, index: int) -> None:
    """Have a player pick up the dot on its cell, or eat the capsule there and scare its opponents."""
    player = match.players[index]
    if match.dots[player.cell]:
        match.dots[player.cell] = 0
        match.status.left[field.cells[player.cell].side] -= 1
        player.carrying += 1
    elif match.capsules[player.cell] and player.invading:
        match.capsules[player.cell] = 0
        for opponent in range(1 - index % 2, PLAYERS, 2):
            match.players[opponent].scared = field.rules.scared_moves


@rule
def bank(field: Field, match: Match, index: int) -> None:
    """Score what a player holds: at once, or under `carry` when it is home."""
    status, player, side = match.status, match.players[index], index % 2
    status.score += player.carrying if side == RED else -player.carrying
    status.banked[side] += player.carrying
    player.carrying = 0
    if field.rules.carries:
        held = (
            match.players[0].carrying
            + match.players[1].carrying
            + match.players[2].carrying
            + match.players[3].carrying
        )
        dots = status.left[RED] + status.left[BLUE] + status.banked[RED] + status.banked[BLUE] + held
        status.over |= status.banked[side] >= dots // 2 - SPARE_DOTS
    else:
        status.over |= status.left[1 - side] <= SPARE_DOTS


@rule
def clash(field: Field, match: Match, one: int, other: int) -> None:
    """Settle a meeting of two opponents: the Pac-Man dies, or the ghost if it is scared."""
    ghost, pacman = (other, one) if match.players[one].invading else (one, other)
    loser = ghost if match.players[ghost].scared else pacman
    if match.players[loser].carrying:
        drop_load(field, match, loser)
    match.players[loser].deaths += 1
    send_home(field, match, loser)


@rule
def send_home(field: Field, match: Match, index: int) -> None:
    """Put a player on its start, as a ghost that is not scared."""
    player = match.players[index]
    player.cell, player.heading, player.scared, player.invading = field.starts[index], STOP, 0, False


@rule
def drop_load(field: Field, match: Match, index: int) -> None:
    """Drop a dead player's dots on the nearest free cells of the side where it died, ring by ring, through walls."""
    player, (width, height) = match.players[index], field.grid.shape
    here = field.cells[player.cell]
    for ring in range(1, max(width, height)):
        for x in range(max(here.x - ring, 0), min(here.x + ring + 1, width)):
            for y in range(here.y - ring, here.y + ring + 1, 1 if abs(x - here.x) == ring else 2 * ring):
                cell = field.grid[x, y] if 0 <= y < height else -1
                if cell >= 0 and field.cells[cell].side == here.side and _is_free(match, cell):
                    match.dots[cell] = 1
                    match.status.left[here.side] += 1
                    player.carrying -= 1
                    if not player.carrying:
                        return
    player.carrying = 0


@rule
def _is_free(match: Match, cell: int) -> bool:
    for index in range(PLAYERS):
        if match.players[index].cell == cell and match.players[index].seen:
            return False
    return not (match.dots[cell] or match.capsules[cell])


@rule
def winner(field: Field, match: Match) -> int:
    """The side that wins if the match ends as it stands: RED, BLUE or TIE."""
    status = match.status
    if not field.rules.carries and min(status.left[RED], status.left[BLUE]) <= SPARE_DOTS:
        return BLUE if status.left[RED] <= SPARE_DOTS else RED
    return TIE if status.score == 0 else RED if status.score > 0 else BLUE
