"""The part that a group's settings name: a built-in one, or a user's own file. `sim.parts` has the contract."""

from typing import Any

from sim.capture.matches import Team
from sim.pacman.episodes import Agent
from sim.pacman.inputs import ENCODING
from sim.pacman.world import GHOSTS
from sim.parts import Kind, Part, PartOptions, find_part

AGENT = Kind("agent", ("pipeline.agents", "pipeline.learning"), PartOptions, Agent, "pipeline.users.agent")
TEAM = Kind("team", ("pipeline.teams",), PartOptions, Team, "pipeline.users.team")
KINDS = {"agent": AGENT, "ai": ENCODING, "ghosts": GHOSTS, "team": TEAM, "opponent": TEAM}  # by group
PLAYERS = ("agent", "team", "opponent")  # the groups whose users' classes play in a process of their own
COMPILED = ("ai", "ghosts")  # those whose users' classes are always compiled


def part_of(config: Any, group: str) -> Part:
    """The part that plays for a group of a config."""
    options = getattr(config, group)
    part = find_part(KINDS[group], getattr(options, "module", None) or options.name)
    return part.adapt(part, options) if part.adapt else part
