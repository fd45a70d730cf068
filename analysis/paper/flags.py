"""Table 3: AIPac's five flags, one at a time."""

from collections.abc import Iterator

import numpy as np

from analysis.effects import Effect, effects
from analysis.observations import RUN
from analysis.page import Section
from analysis.paper.evidence import Evidence, Row, claim_row, on_claim
from analysis.setups import Setup
from analysis.statistics import Sample, difference_interval
from analysis.tables import Table, span
from pipeline.config.aipac_names import AIPAC_NAMES

FLAGS = ("DotWallSingleInput", "PelletInputs", "SingleGhostInput", "EnforceIntersections", "PenalizeLinks")
VERDICTS = {"holds": "raises the score", "contradicted": "lowers the score", "undecided": "no clear effect"}


def _preset(setup: Setup) -> str:
    name = setup.settings.get("experiment", "defaults")
    return f"{name}, ghosts" if setup.has_ghosts else name


def _sides(effect: Effect) -> tuple[Setup, Setup]:
    """An effect's set-up with the flag off, and that with it on."""
    off, on = sorted((effect.before, effect.after), key=lambda setup: setup.settings[effect.key])
    return off, on


def _row(flag: str, off: Setup, on: Setup) -> Row:
    interval = difference_interval(on.sample(), off.sample())
    return {
        "flag": flag,
        "preset": _preset(off),
        "generations": str(off.settings["evolution.generations"]),
        "n": off.sample().size,
        "off": f"{off.sample().mean:.0f}",
        "on": f"{on.sample().mean:.0f}",
        "interval of the change": span(interval, "{:+.0f}"),
        "verdict": VERDICTS[on_claim(interval)],
    }


def _links(setup: Setup) -> Sample:
    return Sample(np.array([run.links for run in setup.runs], float), RUN)


def _speeds(setup: Setup) -> Sample:
    """Millions of ticks per CPU second, from the generations that are kept in memory."""
    histories = [run.history for run in setup.runs]
    speeds = [each["ticks"][-1] / (each["generation"][-1] + 1) / np.median(each["cpu_seconds"]) for each in histories]
    return Sample(np.array(speeds) / 1e6, RUN)


def sections(evidence: Evidence) -> Iterator[Section]:
    """The effect of each flag, and the verdicts on the claims."""
    found = effects(evidence.setups)
    pairs = {flag: [_sides(effect) for effect in found if effect.key == AIPAC_NAMES[flag]] for flag in FLAGS}
    rows = [_row(flag, *pair) for flag in FLAGS for pair in pairs[flag]]
    yield Table(
        "flags", "3. Flags", "Mean test scores with ai=windowed. The write-up gives no figures for these.", rows
    )
    claims = [
        claim_row(f"Links are more without the penalty ({_preset(off)})", _links(off), _links(on))
        for off, on in pairs["PenalizeLinks"]
    ]
    for off, on in pairs["EnforceIntersections"]:
        claims.append(
            claim_row("EnforceIntersections is faster (M ticks per CPU s)", _speeds(on), _speeds(off), "{:.1f}")
        )
    yield Table("flags_claims", "3. Claims", "Links are those of each run's champion.", claims)
