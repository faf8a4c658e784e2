# Written by scripts/build/20-sdk-blocking.ts from _async/region.py. Do not edit.
"""Parts of the screen."""

from __future__ import annotations

from typing import Any

from .._errors import BAD_INPUT, TrecError
from .assertions import Assertions
from .base import State
from .commands import Commands
from .input import Input
from .screen import Screen
from .waits import Waits


class Region(Input, Commands, Waits, Screen, Assertions):
    """A part of a session's screen, in which waits, searches, snapshots and assertions look.

    It is looked up anew each time, so a pane may move, or be yet to appear. Positions are those of the whole screen.
    """

    def __init__(self, state: State, region: dict[str, Any]) -> None:
        self._state = state
        self._region = region

    def within(self, x: int, y: int, width: int, height: int) -> Region:
        """The part that is inside this rectangle of the screen."""
        if "within" in self._region:
            raise TrecError(BAD_INPUT, "usage", "The region has a rectangle already.", "Call within on the session.")
        return Region(self._state, {**self._region, "within": f"{x},{y},{width},{height}"})

    def pane(self, title: str) -> Region:
        """The inside of the box, drawn with line characters, whose border holds this title."""
        return Region(self._state, {**self._region, "pane": [*self._region.get("pane", ()), title]})

    def wait_for_pane(self, title: str, timeout_ms: int | None = None) -> Region:
        """Waits for a pane to be drawn, and returns it."""
        __tracebackhide__ = True
        pane = self.pane(title)
        pane._wait(timeout_ms)
        return pane

    def wait_for_pane_gone(self, title: str, timeout_ms: int | None = None) -> None:
        __tracebackhide__ = True
        self.pane(title).wait_for_gone(None, timeout_ms)
