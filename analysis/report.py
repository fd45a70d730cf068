"""The report on a folder of runs. It has only the sections that the runs call for."""

from collections.abc import Callable, Iterator, Sequence

from analysis.contests import contests, match_table, rating_table
from analysis.effects import effect_table, effects
from analysis.figures.curves import learning_by_ticks, learning_curves, species_curves
from analysis.figures.effects import flag_effects, ratings
from analysis.figures.endings import endings
from analysis.figures.finals import final_scores, performance_profiles
from analysis.figures.mazes import maze_maps
from analysis.figures.networks import champions, links_against_score
from analysis.figures.wins import win_matrix
from analysis.page import Animation, Remark, Section
from analysis.scores import beats_table, score_table
from analysis.setups import Setup
from analysis.tables import Table
from pipeline.results.recordings import Recording
from sim.errors import InputError

MAX_DRAWN = 30  # set-ups in a figure
MAX_IN_DETAIL = 6  # set-ups whose networks and maps are drawn
MAX_CONTESTS = 6


def summary_tables(setups: Sequence[Setup]) -> list[Table]:
    """The table of Pac-Man scores and that of capture matches, where there are runs for them."""
    pacman, capture = _by_game(setups)
    tables = []
    if pacman:
        tables.append(score_table(pacman))
    if capture:
        tables.append(match_table(capture))
    return tables


def games_warning(setups: Sequence[Setup]) -> str:
    """A warning if one table has rows from several games, and else an empty text."""
    if all(len({setup.game for setup in group}) < 2 for group in _by_game(setups)):
        return ""
    return (
        "These set-ups were tested on different games, so their scores do not rank them. Their names say what differs."
    )


def report_sections(setups: Sequence[Setup]) -> Iterator[Section]:
    """The report's tables and figures, in order, each made as it is asked for."""
    yield from summary_tables(setups)
    pacman, capture = _by_game(setups)
    if pacman:
        yield from _pacman_sections(pacman)
    if capture:
        if found := contests(capture):
            yield rating_table(found)
        for number, contest in enumerate([each for each in found if len(each.teams) > 2][:MAX_CONTESTS], 1):
            yield win_matrix(contest, number)
            yield ratings(contest, number)
        yield _from_files("best_match", "The best match", lambda: _replay(capture, "best_match", "The best match"))


def _by_game(setups: Sequence[Setup]) -> tuple[list[Setup], list[Setup]]:
    """The Pac-Man set-ups, and the capture ones."""
    return [setup for setup in setups if not setup.is_capture], [setup for setup in setups if setup.is_capture]


def _pacman_sections(setups: Sequence[Setup]) -> Iterator[Section]:
    drawn, note = _best(setups, MAX_DRAWN)
    if note:
        yield Remark("drawn", "Figures", note)
    yield final_scores(drawn)
    if len(drawn) > 1:
        yield beats_table(drawn)
    yield performance_profiles(drawn)
    if found := effects(setups):
        yield effect_table(found)
        yield flag_effects(found)
    networks = [setup for setup in drawn if all(run.has_network for run in setup.runs)]
    evolved = [setup for setup in drawn if setup.has_generations]
    figures = {
        learning_curves: evolved,
        learning_by_ticks: [setup for setup in drawn if setup.learns],
        links_against_score: networks,
        species_curves: evolved,
    }
    yield from (figure(shown) for figure, shown in figures.items() if shown)
    if networks:
        yield _from_files("champions", "Champions' networks", lambda: champions(*_best(networks, MAX_IN_DETAIL)))
    yield endings(drawn)
    yield _from_files("maps", "Maze maps", lambda: maze_maps(*_best(setups, MAX_IN_DETAIL)))
    yield _from_files("best_episode", "The best episode", lambda: _replay(setups, "best_episode", "The best episode"))


def _best(setups: Sequence[Setup], limit: int) -> tuple[list[Setup], str]:
    """The set-ups with the highest scores, in their own order, and a note if that leaves any out."""
    if len(setups) <= limit:
        return list(setups), ""
    best = sorted(setups, key=lambda setup: -setup.sample().mean)[:limit]
    note = f"Only the {limit} set-ups with the highest scores, whatever their games, are drawn; --where picks others."
    return [setup for setup in setups if setup in best], note


def _from_files(name: str, title: str, make: Callable[[], Section]) -> Section:
    """A section that reads more of a run than its logs. A damaged file costs only that section."""
    try:
        return make()
    except (InputError, OSError) as error:
        return Remark(name, title, f"This cannot be drawn: {error}")


def _replay(setups: Sequence[Setup], name: str, title: str) -> Animation:
    """The best test episode or match of all, as a GIF."""
    from pipeline.viewer.replay import describe, trajectory_of

    runs = [(setup, run) for setup in setups for run in setup.runs]
    setup, run = max(runs, key=lambda pair: pair[1].tests["score"].max())
    recording = Recording(run.folder)
    row = recording.pick()
    note = f"{describe(row)}. From {setup.name}, in {run.folder.name}."
    return Animation(name, title, note, trajectory_of(recording, row).as_gif())
