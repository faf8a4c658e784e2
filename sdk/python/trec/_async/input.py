"""Keys, text and the mouse. Each method sends a step as text, and the engine encodes it for the program."""

from __future__ import annotations

import os
from enum import Enum

from .._constants import Key
from .._errors import BAD_INPUT, TrecError
from .._mouse import MouseButton, ScrollDirection
from .base import AsyncBase

_SECRET = "secret:"


def _secrets(steps: tuple[str, ...]) -> dict[str, str] | None:
    """The current values of the steps' secrets. They may have changed since the engine started, so they are sent."""
    try:
        names = [step[len(_SECRET) :] for step in steps if step[: len(_SECRET)].lower() == _SECRET]
        return {name: os.environ[name] for name in names} if names else None
    except KeyError:
        # The name is left out, since it may be the secret itself, given by mistake.
        message = "The environment variable of a secret is not set."
        hint = "Give the name of a variable that this process has."
        raise TrecError(BAD_INPUT, "missing_secret", message, hint) from None


class AsyncInput(AsyncBase):
    async def send(
        self, *steps: str, pace_ms: int | None = None, timeout_ms: int | None = None, nth: int | None = None
    ) -> None:
        """Performs any steps, such as `send("text:ls", "enter", "wait:README")`. If one is invalid, none is sent."""
        __tracebackhide__ = True
        timeout_ms = self._timeout(timeout_ms)
        await self._call_in_region(
            "send", steps=steps, secrets=_secrets(steps), paceMs=pace_ms, timeoutMs=timeout_ms, nth=nth
        )

    async def send_text(self, text: str, *, pace_ms: int | None = None) -> None:
        await self.send("text:" + text, pace_ms=pace_ms)

    async def send_key(self, key: Key | str) -> None:
        """A `Key`, or any key by name, such as "ctrl-alt-up"."""
        await self.send(key)

    async def send_bytes(self, data: bytes) -> None:
        if data:
            await self.send(f"bytes:{data.hex()}")

    async def send_secret(self, variable: str) -> None:
        """Types the value that the environment variable has now. It is never recorded or shown."""
        await self.send(_SECRET + variable)

    async def paste(self, text: str) -> None:
        await self.send("paste:" + text)

    async def resize(self, rows: int, cols: int) -> None:
        await self.send(f"resize:{cols}x{rows}")

    async def sleep_ms(self, ms: float) -> None:
        await self.send(f"sleep:{round(ms)}")

    async def mark(self, name: str) -> None:
        """Puts a marker in the recording."""
        await self.send("mark:" + name)

    async def click_at(self, x: int, y: int, button: MouseButton = MouseButton.LEFT) -> bool:
        return await self._mouse("click", x, y, button)

    async def click_text(self, text: str, *, nth: int | None = None) -> bool:
        """Waits for the text, and clicks it. Several matches are an error, unless `nth` picks one, from 0."""
        return await self._mouse("click-text", text, nth=nth)

    async def mouse_down(self, x: int, y: int, button: MouseButton = MouseButton.LEFT) -> bool:
        return await self._mouse("mouse-down", x, y, button)

    async def mouse_up(self, x: int, y: int, button: MouseButton = MouseButton.LEFT) -> bool:
        return await self._mouse("mouse-up", x, y, button)

    async def mouse_move(self, x: int, y: int) -> bool:
        return await self._mouse("move", x, y)

    async def drag(self, x1: int, y1: int, x2: int, y2: int, button: MouseButton = MouseButton.LEFT) -> bool:
        return await self._mouse("drag", x1, y1, x2, y2, button)

    async def mouse_scroll(self, x: int, y: int, direction: ScrollDirection, count: int = 1) -> bool:
        return await self._mouse("scroll", x, y, direction, count)

    async def _mouse(self, kind: str, *values: object, nth: int | None = None) -> bool:
        try:
            await self.send(
                f"{kind}:" + ",".join(str(each.value if isinstance(each, Enum) else each) for each in values), nth=nth
            )
        except TrecError as error:
            if self.require_mouse or error.code != "mouse_off":
                raise
            return False
        return True
