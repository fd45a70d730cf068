"""What each swept setting did, from set-ups that differ in that setting alone."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from analysis.naming import differing_keys
from analysis.setups import Setup
from analysis.statistics import Interval, difference_interval
from analysis.tables import Table, span
from pipeline.results.identity import without_labels
from pipeline.results.labels import to_text

# A run with the first setting has no use for the second, so its record leaves that out.
SUPERSEDES = {"evolution.penalize_links": "evolution.clone_penalty"}


class Effect(NamedTuple):
    """Two set-ups that differ in one setting alone."""

    key: str
    before: Setup
    after: Setup

    @property
    def change(self) -> str:
        """The setting and its two values, as text."""
        return f"{self.key}: {to_text(self.before.settings[self.key])} to {to_text(self.after.settings[self.key])}"

    @property
    def size(self) -> float:
        """The change in mean test score."""
        return self.after.sample().mean - self.before.sample().mean

    @property
    def interval(self) -> Interval:
        """Welch's interval of that change."""
        return difference_interval(self.after.sample(), self.before.sample())


def effects(setups: Sequence[Setup]) -> list[Effect]:
    """The effect of each value of a swept setting, against its first value."""
    found = []
    settings = {setup: without_labels(setup.settings) for setup in setups}
    keys = [key for key in differing_keys(list(settings.values())) if "." in key]
    for key in keys:
        families = defaultdict(list)
        for setup in setups:
            if key not in settings[setup]:
                continue
            rest = {name: value for name, value in settings[setup].items() if name not in (key, SUPERSEDES.get(key))}
            sources = setup.runs[0].record.sources
            families[repr((sorted(rest.items()), sorted(sources.items())))].append(setup)
        for first, *others in families.values():
            found += [Effect(key, first, other) for other in others if other.settings[key] != first.settings[key]]
    return found


def effect_table(found: Sequence[Effect]) -> Table:
    """The table of the effects, with their intervals."""
    rows = [
        {
            "change": each.change,
            "from": each.before.name,
            "n": f"{each.before.sample().size}, {each.after.sample().size}",
            "effect": f"{each.size:+.0f}",
            "95% interval": span(each.interval, "{:+.0f}"),
        }
        for each in found
    ]
    return Table("effects", "Effects of settings", "The change in mean test score, with Welch's interval.", rows)
