"""What the environments share: rendering, copying, and the checks of their arguments."""

from collections.abc import Iterable
from typing import Any

import gymnasium

from sim.drawing.scene import Scene, Stage
from sim.errors import InputError, unknown, warn
from sim.settings import plain

RENDER_MODES = ["human", "rgb_array"]


class BaseEnv:
    """An environment that can be drawn and copied. pygame is imported at the first picture."""

    metadata: dict[str, Any]
    render_mode: str | None
    _game_is_called: str
    _renderer: Any = None
    _was_reset = False

    def __getstate__(self) -> dict[str, Any]:
        """The state to copy, without the renderer: a copy makes its own."""
        return vars(self) | {"_renderer": None}

    def _set_render_mode(self, mode: str | None) -> None:
        if mode not in (None, *RENDER_MODES):
            raise unknown("render_mode", mode, RENDER_MODES)
        self.render_mode = mode

    def _require_reset(self) -> None:
        if not self._was_reset:
            raise self._reset_needed()

    def _reset_needed(self) -> Exception:
        return gymnasium.error.ResetNeeded(f"No {self._game_is_called} is under way. Call reset() first.")

    def _scene(self, game: int = 0) -> tuple[list[Stage], Scene]:
        """All the stages that a game may use, and its scene as it stands."""
        raise NotImplementedError

    def render(self) -> Any:
        """Draw the game as `render_mode` says: return its pixels, show it in a window, or do nothing."""
        if self.render_mode is None:
            return None
        self._require_reset()
        return self._picture(*self._scene())

    def _picture(self, stages: list[Stage], scene: Scene) -> Any:
        from sim.drawing.renderer import Renderer

        assert self.render_mode
        self._renderer = self._renderer or Renderer(stages, self.render_mode, self.metadata["render_fps"])
        return self._renderer.render(scene)

    def close(self, **_: Any) -> None:
        """Drop the renderer, and close its window if it has one."""
        if self._renderer:
            self._renderer.close()
        self._renderer = None


def whole_number(name: str, value: Any, limit: int | None = None, least: int = 0) -> int:
    """An argument as an `int`, or an error unless it is a Python or NumPy integer from `least` and below `limit`."""
    number = plain(value)
    if not isinstance(number, int) or number < least or (limit is not None and number >= limit):
        span = f"from {least}" if limit is None else f"from {least} to {limit - 1}"
        raise InputError(f"{name} must be a whole number {span}, not {value!r}.")
    return int(number)


def warn_of_no_effect(names: Iterable[str], reason: str) -> None:
    """Warn that each of these arguments has no effect. The reason ends the sentence: "without ghosts"."""
    for name in names:
        warn(f"{name} has no effect {reason}.")
