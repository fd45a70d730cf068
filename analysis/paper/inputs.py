"""Table 1: the input counts of every encoding and flag."""

from collections.abc import Iterator

from analysis.page import Section
from analysis.paper.evidence import Evidence
from analysis.tables import Table
from pipeline.config.compose import compose_sweep
from sim.mazes.files import load_mazes
from sim.pacman.inputs import build_encoder
from sim.pacman.inputs.options import frame_of
from sim.pacman.world import build_world

ONE_LAYER = "AIType=Windowed DotWallSingleInput=1 PelletInputs=0 ghosts=none"
FLATTEN = "AIType=Console"
# The write-up gives these outright, or as a sum of their parts. Four ghosts, unless it says otherwise.
PUBLISHED = {
    "AIType=Windowed": 480,
    "AIType=Windowed DotWallSingleInput=1": 384,
    "AIType=Windowed DotsWallsOnly=1": 384,
    "AIType=Windowed DotsWallsOnly=-1": 384,
    "AIType=Windowed PelletInputs=0": 384,
    "AIType=Windowed SingleGhostInput=1": 384,
    ONE_LAYER: 96,
    f"{ONE_LAYER} WindowRadius=5": 140,
    f"{ONE_LAYER} WindowRadius=6": 192,
    "AIType=Global": 38,
    "AIType=Global GhostXY=0": 30,
    "AIType=Global GhostState=0": 34,
    "AIType=Global PowerUpXY=0": 30,
    "AIType=Global PowerUpState=0": 34,
    "AIType=Global PacManXY=0": 36,
    "AIType=Global CheckForWalls=0": 34,
    "AIType=Global CheckDots=0": 34,
    "AIType=Global MaxDotDirection=0": 34,
    "AIType=Vector": 118,
    "AIType=Vector PelletInputs=0": 110,
    "AIType=Vector DotsWallsOnly=1": 22,
    "AIType=Vector DotsWallsOnly=-1": 116,
    FLATTEN: 1856,
    "AIType=Console CompositeScheme=AllLayers": 4640,
    "AIType=Console CompositeScheme=AllLayers ghosts=none": 3712,
}


def _inputs(overrides: str) -> int:
    [config] = compose_sweep(["ghosts=aipac", *overrides.split()])
    world = build_world(load_mazes("default"), config.rules, config.ghosts)
    return int(build_encoder(config.ai, world, config.inputs, frame_of(world)).size)


def sections(evidence: Evidence) -> Iterator[Section]:
    """Our input counts beside the published ones. They need no runs."""
    counts = [(overrides, published, _inputs(overrides)) for overrides, published in PUBLISHED.items()]
    counts += [
        ("tiles in a Console layer", 968, _inputs(FLATTEN) // 2),
        (
            "Vector's wall inputs at radius 2",
            96,
            _inputs("AIType=Vector WindowRadius=2") - _inputs("AIType=Vector DotsWallsOnly=1"),
        ),
    ]
    rows = [
        {
            "set-up": name,
            "published": str(published),
            "ours": str(ours),
            "verdict": "agrees" if ours == published else "differs",
        }
        for name, published, ours in counts
    ]
    note = "Exact counts on a maze of AIPac's size, with four ghosts unless a row says otherwise."
    yield Table("inputs", "1. Input counts", note, rows)
