"""The vector environment for capture, with a built-in team as the opponent."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from pipeline.config.catalogue import Catalogue
from pipeline.parts import TEAM
from sim.conf import chosen_settings, options_of
from sim.envs.capture import rules_from
from sim.envs.capture_vector import CaptureVectorEnv
from sim.parts import checked_options, find_part


def capture_vector(opponent: str | Mapping[str, Any] | None = None, **keywords: Any) -> CaptureVectorEnv:
    """What `gymnasium.make_vec("paclab/Capture-v0")` gives. `opponent` is a team's name, or a dict of its settings."""
    if opponent is None:
        return CaptureVectorEnv(**keywords)
    name = chosen_settings(options_of("team"), opponent, "baseline", "opponent")["name"]
    teams = {name: Catalogue().composed({"team": name})["team"]}  # a team's file may start from another's
    options = checked_options(TEAM, chosen_settings(teams, opponent, name, "opponent"), "opponent")
    part = find_part(TEAM, options.module or options.name)
    if part.train:
        options = part.train(options, rules_from(keywords.get("rules", "pacai"), keywords.get("max_moves")), 0)
    return CaptureVectorEnv(opponent=partial(part.build, options), **keywords)
