"""Parts of the screen."""

from __future__ import annotations

from typing import Any

from .._errors import BAD_INPUT, TrecError
from .assertions import AsyncAssertions
from .base import AsyncState
from .commands import AsyncCommands
from .input import AsyncInput
from .screen import AsyncScreen
from .waits import AsyncWaits


class AsyncRegion(AsyncInput, AsyncCommands, AsyncWaits, AsyncScreen, AsyncAssertions):
    """A part of a session's screen, in which waits, searches, snapshots and assertions look.

    It is looked up anew each time, so a pane may move, or be yet to appear. Positions are those of the whole screen.
    """

    def __init__(self, state: AsyncState, region: dict[str, Any]) -> None:
        self._state = state
        self._region = region

    def within(self, x: int, y: int, width: int, height: int) -> AsyncRegion:
        """The part that is inside this rectangle of the screen."""
        if "within" in self._region:
            raise TrecError(BAD_INPUT, "usage", "The region has a rectangle already.", "Call within on the session.")
        return AsyncRegion(self._state, {**self._region, "within": f"{x},{y},{width},{height}"})

    def pane(self, title: str) -> AsyncRegion:
        """The inside of the box, drawn with line characters, whose border holds this title."""
        return AsyncRegion(self._state, {**self._region, "pane": [*self._region.get("pane", ()), title]})

    async def wait_for_pane(self, title: str, timeout_ms: int | None = None) -> AsyncRegion:
        """Waits for a pane to be drawn, and returns it."""
        __tracebackhide__ = True
        pane = self.pane(title)
        await pane._wait(timeout_ms)
        return pane

    async def wait_for_pane_gone(self, title: str, timeout_ms: int | None = None) -> None:
        __tracebackhide__ = True
        await self.pane(title).wait_for_gone(None, timeout_ms)
