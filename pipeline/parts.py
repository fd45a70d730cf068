"""The part that a group's settings name: a built-in one, or a user's own file. `sim.parts` has the contract."""

from importlib import import_module
from typing import Any

from pipeline.references import is_reference
from sim.capture.matches import Team
from sim.pacman.episodes import Agent
from sim.pacman.inputs import ENCODING
from sim.pacman.world import GHOSTS
from sim.parts import Kind, Part, PartOptions, find_part, part_in

AGENT = Kind("agent", ("pipeline.agents", "pipeline.learning"), PartOptions, Agent)
TEAM = Kind("team", ("pipeline.teams",), PartOptions, Team)
KINDS = {"agent": AGENT, "ai": ENCODING, "ghosts": GHOSTS, "team": TEAM, "opponent": TEAM}  # by group
PLAYERS = ("agent", "team", "opponent")  # the groups that may name a user's file


def part_named(group: str, name: str) -> Part:
    """The part that a name stands for in a group."""
    kind = KINDS[group]
    if group in PLAYERS and is_reference(name):
        return part_in(kind, import_module(f"pipeline.users.{kind.name}"))
    return find_part(kind, name)


def part_of(config: Any, group: str) -> Part:
    """The part that plays for a group of a config."""
    options = getattr(config, group)
    return part_named(group, getattr(options, "module", None) or options.name)
