"""Watching a logged game: python -m pipeline replay."""

from pathlib import Path
from typing import Any

from pipeline.learning.champion import read_champion
from pipeline.parts import AGENT
from pipeline.results import store
from pipeline.results.ranking import verdict
from pipeline.results.recordings import Recording, Row
from pipeline.viewer.game_window import GameWindow
from pipeline.viewer.insight import AgentInsight
from pipeline.viewer.plans import View
from pipeline.viewer.trajectories import CaptureTrajectory, PacManTrajectory, Trajectory
from sim.capture.field import build_field
from sim.capture.maps import parse_map
from sim.errors import InputError
from sim.parts import find_part
from sim.references import is_reference
from sim.settings import checked


def trajectory_of(recording: Recording, row: Row) -> Trajectory:
    """The logged game, from its seed and actions alone. It is refused unless it ends on the logged score."""
    trajectory: Trajectory
    if recording.is_capture:
        field = build_field(parse_map(row["map"]), recording.capture_rules())
        trajectory = CaptureTrajectory(field, row["match_seed"]).replay(row["actions"])
        if row["forfeit"]:
            score = row["score"]
        elif row["side"] == "red":
            score = trajectory.score
        else:
            score = -trajectory.score
    else:
        layouts = recording.layouts(row["phase"])
        world = recording.world(row["phase"])
        trajectory = PacManTrajectory(layouts, world, row["episode_seed"], row["board"]).replay(row["actions"])
        score = trajectory.score
    if score != row["score"]:
        raise InputError(f"{recording.folder} logs {row['score']} points, but today's rules give its actions {score}.")
    return trajectory


def describe(row: Row) -> str:
    """A logged episode or match in one line."""
    if "match" in row:
        result = verdict(row["result"], row["forfeit"])
        ending = f"{result} by forfeit" if row["forfeit"] else f"{result} {row['score']:+d}"
        if row["forfeit"] == "both":
            ending += " of both teams"
        return f"match {row['match']}: {row['team']} ({row['side']}) against {row['opponent']}, {ending}"
    generation = f" of generation {row['generation']}" if row["phase"] == "train" else ""
    return f"{row['agent']}, {row['phase']} episode {row['episode']}{generation}: score {row['score']}"


def replay(folder: Path, gif: Path | None, number: int | None, phase: str | None, generation: int | None) -> None:
    """Show a logged game of a run in a window, or write it as a GIF."""
    recording = Recording(folder)
    row = recording.pick(number, phase, generation)
    trajectory = trajectory_of(recording, row)
    if gif:
        if gif.suffix.lower() != ".gif":
            raise InputError(f"--gif {gif} must end in .gif.")
        gif.parent.mkdir(parents=True, exist_ok=True)
        store.write_whole(gif, trajectory.as_gif())
        print(f"Wrote {gif}: {describe(row)}.")
    else:
        GameWindow(trajectory, f"paclab replay: {describe(row)}", agent_views(recording, row, trajectory)).run()


def agent_views(recording: Recording, row: Row, trajectory: Trajectory) -> list[View]:
    """The views in which the agent explains itself.

    There are none for a person, a user's class, or a network that was not kept.
    """
    if not isinstance(trajectory, PacManTrajectory):
        return []
    if row["agent"] == "human" or is_reference(row["agent"]) or row["phase"] == "train":
        return []

    def make_agent() -> Any:
        if (recording.folder / store.CHAMPION).exists():
            return read_champion(recording.folder / store.CHAMPION).policy(trajectory.world)
        settings = recording.group("agent")
        part = find_part(AGENT, settings.get("module") or settings["name"])
        return part.build(checked(part.options, settings), trajectory.world)

    return [AgentInsight(trajectory, make_agent)]
