"""Runs experiments. `python -m pipeline` is the command line, and `run` is the same from Python."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pipeline.library import RunsFailed, load_policy, run

__all__ = ["RunsFailed", "load_policy", "run"]


def __getattr__(name: str) -> Any:
    """Import those only when they are asked for, so that --help stays quick."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from pipeline import library

    return getattr(library, name)
