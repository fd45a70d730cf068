"""Which setting wins: what is typed lies over a parameter file, and that over a preset."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import Any, NamedTuple

from pipeline.config.catalogue import Catalogue
from pipeline.config.hydra_names import MODE
from pipeline.config.overrides import GHOST_COUNT, Axis
from pipeline.config.presets import Layer, parameter_layer, read_preset
from sim.errors import InputError

MAZES = ("maze", "test_maze")


class Setting(NamedTuple):
    """The value of one key in a set-up, and the override that gave it."""

    value: Any
    axis: Axis  # where it comes from


Settings = dict[str, Setting]


class Grid(NamedTuple):
    """Axes that are crossed. A sweep has one grid for each preset, and for each line of a series."""

    layers: list[Layer]  # later ones win
    experiment: str | None = None
    is_series: bool = False

    @property
    def axes(self) -> list[Axis]:
        """The axes of all layers, from the lowest layer up."""
        return [axis for layer in self.layers for axis in layer]

    def last(self, key: str) -> Axis | None:
        """The axis that wins for a key, if any sets it."""
        return next((axis for axis in reversed(self.axes) if axis.key == key), None)

    def without(self, key: str) -> "Grid":
        """A copy without the axes of a key."""
        return self._replace(layers=[[axis for axis in layer if axis.key != key] for layer in self.layers])

    def size(self, *but: str) -> int:
        """The number of combinations, not counting the axes of the keys `but`."""
        return math.prod(len(axis.choices) for axis in self.axes if axis.key not in but)


def grids(typed: Layer, multirun: bool, catalogue: Catalogue) -> Iterator[Grid]:
    """The grids of a command line, with only the axes that count."""
    start = _winners(Grid([typed]))
    swept_presets = [axis for axis in start.axes if axis.key == "experiment"]
    for grid in _expanded(start, catalogue, ()):
        grid = _winners(grid)
        mode_axis = grid.last(MODE)
        mode = mode_axis.choices[0][MODE] if mode_axis else None
        if mode == "RUN" and (multirun or grid.size() > 1):
            raise InputError(f"{MODE}=RUN asks for a single run, but this is a sweep. Leave it out.")
        if (team := grid.last("team")) and team.is_folder and not grid.last("opponent"):
            layers = [[_round_robin(axis) if axis is team else axis for axis in layer] for layer in grid.layers]
            grid = grid._replace(layers=layers)
        elif not (multirun or mode == "MULTIRUN"):
            _check_single(swept_presets if grid.is_series else swept_presets + grid.axes)
        yield grid.without(MODE)


def _check_single(axes: list[Axis]) -> None:
    """Refuse a typed sweep without -m. One that a preset spells out needs none."""
    for axis in axes:
        if len(axis.choices) > 1 and not axis.place:
            raise InputError(f"{axis.name} has {len(axis.choices)} values. Add -m to run them all.")


def _expanded(grid: Grid, catalogue: Catalogue, parents: tuple[str, ...]) -> Iterator[Grid]:
    """The grids with the content of the parameter file and of each preset in place of their names."""
    if params := grid.last("params"):
        index = max(index for index, layer in enumerate(grid.layers) if params in layer)
        grid = grid.without("params")
        grid.layers.insert(index, parameter_layer(str(params.choices[0]["params"])))
    experiment = grid.last("experiment")
    grid = grid.without("experiment")
    names = [choice["experiment"] for choice in experiment.choices] if experiment else [None]
    for name in names:
        if name is None:
            yield grid
            continue
        name = str(name)
        preset = read_preset(name, catalogue, parents)
        if not preset.series:
            named = grid._replace(layers=preset.layers + grid.layers, experiment=grid.experiment or name)
            yield from _expanded(named, catalogue, (*parents, name))
        for line in preset.series:
            layers = [*preset.layers, line, *(_sparing_maze(line, layer) for layer in grid.layers)]
            yield from _expanded(grid._replace(layers=layers, is_series=True), catalogue, (*parents, name))


def _sparing_maze(line: Layer, layer: Layer) -> Layer:
    """The layer without its maze settings, if the line of a series names a maze of its own."""
    if not any(axis.key == "maze" for axis in line):
        return layer
    return [axis for axis in layer if axis.key.partition(".")[0] != "maze"]


def _winners(grid: Grid) -> Grid:
    """The grid in which, of two axes with one key, only the later is swept.

    One in a lower layer keeps its first value, to show what was chosen there.
    """
    last = {axis.key: axis for axis in grid.axes}
    layers = []
    for layer in grid.layers:
        folders = {axis.name: axis.choices for axis in layer if axis.key == "out"}
        if len(set(map(repr, folders.values()))) > 1:
            raise InputError(f"{' and '.join(folders)} name different results folders. Keep one, as out=FOLDER.")
        axes = {axis.key: axis for axis in layer}
        latest = [axis for axis in layer if axes[axis.key] is axis]
        layers.append([axis if last[axis.key] is axis else axis._replace(choices=axis.choices[:1]) for axis in latest])
    return grid._replace(layers=layers)


def _round_robin(axis: Axis) -> Axis:
    """An axis of teams as one of all their pairings."""
    teams = [choice["team"] for choice in axis.choices]
    if len(teams) < 2:
        raise InputError("a round robin needs two or more team files. For one, name an opponent=.")
    return axis._replace(choices=[{"team": team, "opponent": other} for team, other in combinations(teams, 2)])


def setups(grid: Grid) -> Iterator[Settings]:
    """The settings of each combination. Its seeds stay together, so that it is composed once for them all."""
    for layers in product(*(product(*map(_alternatives, layer)) for layer in grid.layers)):
        settings: Settings = {}
        for choices in layers:
            settings = _overlaid(settings, _combined(choices))
        yield settings


def _alternatives(axis: Axis) -> list[Settings]:
    if axis.key == "seed":
        return [{"seed": Setting(",".join(str(choice["seed"]) for choice in axis.choices), axis)}]
    return [{key: Setting(value, axis) for key, value in choice.items()} for choice in axis.choices]


def _combined(choices: Sequence[Settings]) -> Settings:
    """The settings of one layer."""
    settings: Settings = {}
    counted: Settings = {}
    for choice in choices:
        if any(setting.axis.key == GHOST_COUNT for setting in choice.values()):
            counted.update(choice)
        else:
            settings.update(choice)
    # NumberOfGhosts picks AIPac's ghosts only if no others are named.
    settings = counted | settings if "ghosts.count" in counted else settings | counted
    for group in MAZES:
        option = settings.get(group)
        path = settings.get(f"{group}.path")
        if option and path and path.value and option.value != "default":
            raise InputError(f"{group}={option.value} and {group}.path name two mazes. Leave one out.")
    return settings


def _overlaid(lower: Settings, upper: Settings) -> Settings:
    """The settings of one layer on top of another's.

    The upper layer's choice of an option replaces the lower's, whose keys then go only to an option with them.
    """
    replaced = _chosen(lower) & _chosen(upper)
    kept: Settings = {}
    for key, setting in lower.items():
        if key.partition(".")[0] not in replaced:
            kept[key] = setting
        elif not _is_choice(key):
            kept[key] = setting._replace(axis=setting.axis._replace(adds=False, is_optional=True))
    return kept | upper


def _chosen(settings: Settings) -> set[str]:
    """The groups whose option these settings choose. A path of null chooses none."""
    keys = [key for key, setting in settings.items() if _is_choice(key) and (setting.value or "." not in key)]
    return {key.partition(".")[0] for key in keys}


def _is_choice(key: str) -> bool:
    group, _, name = key.partition(".")
    return name in ("", "name") or (name == "path" and group in MAZES)
