"""A capture run: train a team that learns, then play pairs of matches with the colours swapped."""

import dataclasses
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any

from msgspec.structs import replace

from pipeline.config.schema import GAME_GROUPS, Config
from pipeline.games.referee import referee_match
from pipeline.parts import part_of
from pipeline.results import store
from pipeline.results.checkpoint import Checkpoint
from pipeline.results.identity import Run, check_maze_choice, digest, effective_settings, maze_paths, part_source
from pipeline.results.ranking import ROLES, verdict
from pipeline.results.tables import MATCHES, MatchLabels, MatchRow, as_table
from pipeline.results.worker import Files, Worker
from pipeline.users.match_service import MatchService
from pipeline.users.process import UserProcess
from pipeline.users.team import TeamProcess, check_arguments
from sim.capture import maps
from sim.capture.driver import MatchDriver
from sim.capture.field import RED, SIDES, VERSION, Field, build_field
from sim.capture.matches import CompiledTeam, Result, play_match
from sim.capture.rules import TIE
from sim.chance import Purpose, draw_seeds
from sim.errors import InputError
from sim.parts import PartOptions
from sim.references import UserOptions

MAX_MOVES = 1_000_000_000  # each is a byte of the log

TeamBuilder = TeamProcess | Callable[[Field], Any]  # a user's team, or what builds a compiled one for a map


def _has_users(config: Config) -> bool:
    return any(isinstance(getattr(config, role), UserOptions) for role in ROLES)


def identify(config: Config) -> Run:
    """The run that a config asks for, with its map read and the versions of its teams."""
    check_maze_choice("maze", config.maze)
    paths = maze_paths(config.maze)
    if config.maze.count > 1 or len(paths) > 1:
        raise InputError("game=capture plays one map, or with maze=random a new one for each pair of matches.")
    fixed: tuple[maps.Map, ...] = ()
    if config.maze.name != "random":
        fixed = (maps.load_map(paths[0] if paths else config.maze.name),)
    ignored = list(GAME_GROUPS["pacman"])
    if not _has_users(config):
        ignored.append("referee")
    if not config.rules.sight:
        ignored.append("rules.noise")
    sources: dict[str, Any] = {"rules": VERSION, "maze": digest(fixed) if fixed else maps.VERSION}
    for role in ROLES:
        sources[role] = part_source(part_of(config, role), getattr(config, role))
    unit: store.Unit = "run" if any(part_of(config, role).learns for role in ROLES) else "pair"
    return Run(config, effective_settings(config, ignored), sources, {"maze": fixed}, (store.MATCHES_FILE,), unit)


def dry_run(run: Run) -> None:
    """Check the run's size, and play a few moves.

    A user's team sits this out, since its faults are forfeits. Only the arguments that it is given are checked.
    """
    config = run.config
    if config.episodes * config.rules.max_moves > MAX_MOVES:
        raise InputError(f"episodes times rules.max_moves is more than the limit of {MAX_MOVES:,}.")
    for snapshot in run.code.values():
        check_arguments(snapshot, config.referee)
    stand_ins = dict.fromkeys(run.code, PartOptions(name="random"))
    brief = replace(config, episodes=1, rules=replace(config.rules, max_moves=4), **stand_ins)
    play(dataclasses.replace(run, config=brief, code={}), Worker(Checkpoint()))


def play(run: Run, worker: Worker) -> Files:
    """Train the teams that learn, play the matches, and return the run's files."""
    with ExitStack() as processes:
        builders, files = prepare_teams(run, processes)
        log = worker.checkpoint.log("matches", MatchRow)
        for row in _matches(run, builders, len(log)):
            log.append(row)
            worker.checkpoint.save()
            worker.progress(len(log) / run.config.episodes)
    return files | match_files(run, log)


def prepare_teams(run: Run, processes: ExitStack) -> tuple[list[TeamBuilder], Files]:
    """The team and its opponent, trained if they learn, and the files of what they have learnt."""
    config = run.config
    builders: list[TeamBuilder] = []
    files: Files = {}
    for role in ROLES:
        if role in run.code:
            process = processes.enter_context(UserProcess(run.code[role], MatchService))
            builders.append(TeamProcess(process, config.referee))
            continue
        part = part_of(config, role)
        options = getattr(config, role)
        if part.train:
            options = part.train(options, config.rules, config.seed)
            files[f"{role}_weights.json"] = options
        builders.append(partial(part.build, options))
    return builders, files


def build_teams(builders: list[TeamBuilder], driver: MatchDriver) -> list[Any]:
    """The teams, ready to play on the driver's map."""
    teams: list[Any] = []
    for builder in builders:
        if isinstance(builder, TeamProcess):
            teams.append(builder.attach(driver))
        else:
            teams.append(CompiledTeam(builder(driver.field), driver.field, driver.match))
    return teams


def map_of(run: Run, seed: int) -> maps.Map:
    """The run's fixed map, or else the random one of this seed."""
    if run.mazes["maze"]:
        return run.mazes["maze"][0]
    return maps.random_map(seed, run.config.maze.width or maps.WIDTH, run.config.maze.height or maps.HEIGHT)


def _matches(run: Run, builders: list[TeamBuilder], first: int) -> Iterator[MatchRow]:
    """Play the matches from number `first` on, and yield the row of each."""
    config = run.config
    pairs = (config.episodes + 1) // 2
    seeds = draw_seeds(config.seed, Purpose.TEST, pairs).tolist()
    map_seeds = draw_seeds(config.seed, Purpose.MAZE, pairs).tolist()
    for number in range(first, config.episodes):
        pair, side = divmod(number, 2)
        if number == first or (side == RED and not run.mazes["maze"]):
            rows = map_of(run, map_seeds[pair])
            driver = MatchDriver(build_field(rows, config.rules))
            teams = build_teams(builders, driver)
        red, blue = teams if side == RED else teams[::-1]
        if run.code:
            result, faults = referee_match((red, blue), driver, seeds[pair])
        else:
            result = play_match(red, blue, driver.field, driver.match, seeds[pair])
            faults = {}
        yield match_row(number, result, faults, seeds[pair], rows)


def match_files(run: Run, log: list[MatchRow]) -> Files:
    """The run's log of matches, as a table under its file's name."""
    settings = run.settings
    labels = MatchLabels(settings["team"], settings["opponent"], settings["maze"], settings["rules"], run.config.seed)
    return {store.MATCHES_FILE: as_table(MATCHES, log, [labels] * len(log))}


def match_row(number: int, result: Result, faults: dict[int, str], seed: int, rows: maps.Map) -> MatchRow:
    """A match as it is logged, from `team`'s side. `faults` has the cause of each forfeit by side."""
    pair, side = divmod(number, 2)
    roles = {side: "team", 1 - side: "opponent"}
    causes = {roles[colour]: cause for colour, cause in faults.items()}
    if result.winner == TIE:
        outcome = "tie"
    elif result.winner == side:
        outcome = "win"
    else:
        outcome = "loss"
    return MatchRow(
        match=number,
        pair=pair,
        side=SIDES[side],
        score=result.score if side == RED else -result.score,
        result=outcome,
        moves=len(result.actions),
        forfeit="both" if len(causes) == 2 else next(iter(causes), None),
        cause="; ".join(f"{role}: {cause}" for role, cause in causes.items()) or None,
        match_seed=seed,
        map="\n".join(rows),
        actions=result.actions,
    )


def headline(run: Run) -> str:
    """A finished run's wins, ties, losses and forfeits, in a few words."""
    log = store.read_log(run.folder / store.MATCHES_FILE, ["result", "forfeit", "cause"]).to_pydict()
    results = Counter(map(verdict, log["result"], log["forfeit"]))
    causes = [cause for cause in log["cause"] if cause]
    text = f"{results['win']} won, {results['tie']} tied, {results['loss']} lost"
    if causes:
        text += f"; {len(causes)} by forfeit, first {causes[0]!r}"
    return text
