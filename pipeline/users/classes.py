"""What paclab must know of a user's class before a run: its settings, its traits, and its program if it is compiled."""

import ast
import importlib
import inspect
import sys
import tempfile
from collections.abc import Collection
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from pipeline.config.schema import Config
from pipeline.parts import COMPILED, part_of
from pipeline.users.host import Code
from pipeline.users.process import UserProcess, naming_the_limit
from pipeline.users.snapshots import Snapshots
from sim.compiler.program import Program
from sim.errors import InputError, warn
from sim.references import UserOptions, is_reference

LEARNS, OBSERVES, IS_COMPILED = "learns", "observes", "compiled"
MISSHAPEN_TRAIN = "misshapen train"  # only between the two processes


class ClassService:
    """Reads a user's class, in its own process."""

    def __init__(self, module: str | None = None) -> None:
        self.program_of = module and importlib.import_module(module).program_of

    def describe(self, code: Code) -> tuple[dict[str, Any], list[str]]:
        """The class's keyword arguments that have a plain default, each with that default; and its traits."""
        parameters = inspect.signature(code.loaded).parameters.values()
        defaults = {each.name: each.default for each in parameters if _is_plain(each.default)}
        modules = [sys.modules[name] for name in code.loader.own if name in sys.modules]
        train = getattr(code.loaded, "train", None)
        has_train = inspect.isfunction(train) and train.__module__ in code.loader.own  # and not PyTorch's, say
        traits = {
            LEARNS: has_train and _needs_one_argument(train),
            MISSHAPEN_TRAIN: has_train and not _needs_one_argument(train),
            OBSERVES: getattr(code.loaded, "observes", None) is True or _observes(code.loaded, modules),
            IS_COMPILED: getattr(code.loaded, "compiled", None) is True,
        }
        return defaults, [trait for trait in traits if traits[trait]]

    def program(self, code: Code) -> Program:
        """The program of a new instance."""
        assert self.program_of
        return self.program_of(code.create())


def describe(reference: str, seconds: float | None) -> tuple[dict[str, Any], tuple[str, ...]]:
    """A class's keyword arguments whose default is a number, a string or None; and its traits, as an agent."""
    defaults, traits = _ask(UserOptions(reference, {}), "describe", seconds)
    if MISSHAPEN_TRAIN in traits:
        warn(f"{reference} is not trained, since its `train` does not take (self, task).")
        traits.remove(MISSHAPEN_TRAIN)
    if IS_COMPILED in traits and len(traits) > 1:
        raise InputError(f"{reference} has compiled = True, so it cannot have `train`, or read game.observation.")
    return defaults, tuple(traits)


def with_programs(config: Config, ignored: Collection[str]) -> Config:
    """The config with the programs of a user's encoding and ghosts. No later edit of their files reaches it."""
    for group in COMPILED:
        options = getattr(config, group)
        if is_reference(options.name) and group not in ignored and not options.program:
            module = part_of(config, group).module.__name__
            program = _ask(UserOptions(options.name, options.arguments), "program", config.answer_seconds, module)
            config = replace(config, **{group: replace(options, program=msgspec.convert(program, Program))})
    return config


def _ask(options: UserOptions, method: str, seconds: float | None, *arguments: Any) -> Any:
    with Snapshots() as snapshots, tempfile.TemporaryDirectory() as out:
        snapshot = snapshots.take(options, Path(out), is_shared=False)
        with UserProcess(snapshot, ClassService, *arguments) as process, naming_the_limit():
            return process.ask(method, seconds=seconds)


def _is_plain(value: object) -> bool:
    """Whether a default reaches the run unchanged.

    A subclass, such as an enum, would come back as a bare number. MessagePack holds integers of 64 bits.
    """
    return type(value) in (bool, float, str, type(None)) or (type(value) is int and abs(value) < 2**63)


def _needs_one_argument(method: Any) -> bool:
    parameters = list(inspect.signature(method).parameters.values())[1:]
    return sum(each.default is each.empty and each.kind <= each.POSITIONAL_OR_KEYWORD for each in parameters) == 1


def _observes(agent: Any, modules: list[Any]) -> bool:
    """Whether the user's source reads the game's observation or its mask, by the name that `choose` has for it."""
    choose = getattr(getattr(agent, "choose", None), "__code__", None)
    games = {"game", *(choose.co_varnames[1 : choose.co_argcount][:1] if choose else ())}
    sources = (Path(module.__file__).read_bytes() for module in modules if getattr(module, "__file__", None))
    return any(
        isinstance(node, ast.Attribute)
        and node.attr in ("observation", "action_mask")
        and getattr(node.value, "id", None) in games
        for source in sources
        for node in ast.walk(ast.parse(source))
    )
