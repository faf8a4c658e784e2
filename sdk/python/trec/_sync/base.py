# Written by scripts/build/20-sdk-blocking.ts from _async/base.py. Do not edit.
"""What a session and its regions share."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from .._engine import Engine
from .._errors import CANNOT_RUN, TrecError
from .._stored_screens import StoredScreens


@dataclass
class State:
    timeout_ms: int | None
    require_mouse: bool
    screens: StoredScreens
    #: It outlives the program if it keeps a recording.
    engine: Engine | None = None
    #: The engine's name for the session.
    session: str = ""
    is_running: bool = False


class Base:
    _state: State
    #: The parameters that confine a call to a region. There are none for the whole screen.
    _region: dict[str, Any]

    @property
    def timeout_ms(self) -> int | None:
        """The timeout of each call that waits and is not given one. None means 5000, and 30000 for `exec`."""
        return self._state.timeout_ms

    @timeout_ms.setter
    def timeout_ms(self, value: int | None) -> None:
        self._state.timeout_ms = value

    @property
    def require_mouse(self) -> bool:
        """Whether the mouse methods raise, instead of returning False, if the program has not turned the mouse on."""
        return self._state.require_mouse

    @require_mouse.setter
    def require_mouse(self, value: bool) -> None:
        self._state.require_mouse = value

    def _timeout(self, given_ms: int | None) -> int | None:
        return self._state.timeout_ms if given_ms is None else given_ms

    def _call(self, method: str, **params: object) -> Any:
        __tracebackhide__ = True
        state = self._state
        if not (state.engine and state.is_running):
            raise TrecError(CANNOT_RUN, "no_session", "The session is not running.", "Call start or start_shell first.")
        params["session"] = state.session
        return state.engine.call(method, params)

    def _call_in_region(self, method: str, **params: object) -> Any:
        __tracebackhide__ = True
        return self._call(method, **self._region, **params)
