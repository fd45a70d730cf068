"""python -m pipeline replay"""

from pathlib import Path
from typing import Any

from pipeline.agents import agent_module
from pipeline.evolution.champion import read_champion
from pipeline.results import store
from pipeline.results.ranking import verdict
from pipeline.results.recordings import Recording, Row
from pipeline.users.references import is_reference
from pipeline.viewer.insight import AgentInsight
from pipeline.viewer.plans import View
from pipeline.viewer.reels import CaptureReel, PacManReel, Reel
from pipeline.viewer.theatre import Theatre
from sim.capture.field import SIDES, build_field
from sim.capture.maps import parse_map
from sim.errors import InputError
from sim.settings import checked


def reel_of(recording: Recording, row: Row) -> Reel:
    """The logged game, from its seed and actions alone. It is refused unless it ends on the logged score."""
    reel: Reel
    if recording.is_capture:
        field = build_field(parse_map(row["map"]), recording.capture_rules())
        reel = CaptureReel(field, row["match_seed"]).replay(row["actions"])
        score = row["score"] if row["forfeit"] else reel.score * (1 - 2 * SIDES.index(row["side"]))
    else:
        layouts, world = recording.layouts(row["phase"]), recording.world(row["phase"])
        reel = PacManReel(layouts, world, row["episode_seed"], row["board"]).replay(row["actions"])
        score = reel.score
    if score != row["score"]:
        raise InputError(f"{recording.folder} logs {row['score']} points, but today's rules give its actions {score}.")
    return reel


def describe(row: Row) -> str:
    if "match" in row:
        result = verdict(row["result"], row["forfeit"])
        ending = f"{result} by forfeit" if row["forfeit"] else f"{result} {row['score']:+d}"
        if row["forfeit"] == "both":
            ending += " of both teams"
        return f"match {row['match']}: {row['team']} ({row['side']}) against {row['opponent']}, {ending}"
    generation = f" of generation {row['generation']}" if row["phase"] == "train" else ""
    return f"{row['agent']}, {row['phase']} episode {row['episode']}{generation}: score {row['score']}"


def replay(folder: Path, gif: Path | None, number: int | None, phase: str | None, generation: int | None) -> None:
    recording = Recording(folder)
    row = recording.pick(number, phase, generation)
    reel = reel_of(recording, row)
    if gif:
        if gif.suffix.lower() != ".gif":
            raise InputError(f"--gif {gif} must end in .gif.")
        gif.parent.mkdir(parents=True, exist_ok=True)
        store.write_whole(gif, reel.as_gif())
        print(f"Wrote {gif}: {describe(row)}.")
    else:
        Theatre(reel, f"paclab replay: {describe(row)}", agent_views(recording, row, reel)).run()


def agent_views(recording: Recording, row: Row, reel: Reel) -> list[View]:
    """There are none for a person, a user's class, or a network that was not kept."""
    if (
        not isinstance(reel, PacManReel)
        or row["agent"] == "human"
        or is_reference(row["agent"])
        or row["phase"] == "train"
    ):
        return []

    def make_agent() -> Any:
        if (recording.folder / store.CHAMPION).exists():
            return read_champion(recording.folder / store.CHAMPION).pilot(reel.world)
        settings = recording.group("agent")
        module = agent_module(settings.get("module") or settings["name"])
        return module.build(checked(module.Options, settings), reel.world)

    return [AgentInsight(reel, make_agent)]
