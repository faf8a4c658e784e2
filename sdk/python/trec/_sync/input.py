# Written by scripts/build/20-sdk-blocking.ts from _async/input.py. Do not edit.
"""Keys, text and the mouse. Each method sends a step as text, and the engine encodes it for the program."""

from __future__ import annotations

import os
from enum import Enum

from .._constants import Key
from .._errors import BAD_INPUT, TrecError
from .._mouse import MouseButton, ScrollDirection
from .base import Base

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


class Input(Base):
    def send(
        self, *steps: str, pace_ms: int | None = None, timeout_ms: int | None = None, nth: int | None = None
    ) -> None:
        """Performs any steps, such as `send("text:ls", "enter", "wait:README")`. If one is invalid, none is sent."""
        __tracebackhide__ = True
        timeout_ms = self._timeout(timeout_ms)
        self._call_in_region(
            "send", steps=steps, secrets=_secrets(steps), paceMs=pace_ms, timeoutMs=timeout_ms, nth=nth
        )

    def send_text(self, text: str, *, pace_ms: int | None = None) -> None:
        self.send("text:" + text, pace_ms=pace_ms)

    def send_key(self, key: Key | str) -> None:
        """A `Key`, or any key by name, such as "ctrl-alt-up"."""
        self.send(key)

    def send_bytes(self, data: bytes) -> None:
        if data:
            self.send(f"bytes:{data.hex()}")

    def send_secret(self, variable: str) -> None:
        """Types the value that the environment variable has now. It is never recorded or shown."""
        self.send(_SECRET + variable)

    def paste(self, text: str) -> None:
        self.send("paste:" + text)

    def resize(self, rows: int, cols: int) -> None:
        self.send(f"resize:{cols}x{rows}")

    def sleep_ms(self, ms: float) -> None:
        self.send(f"sleep:{round(ms)}")

    def mark(self, name: str) -> None:
        """Puts a marker in the recording."""
        self.send("mark:" + name)

    def click_at(self, x: int, y: int, button: MouseButton = MouseButton.LEFT) -> bool:
        return self._mouse("click", x, y, button)

    def click_text(self, text: str, *, nth: int | None = None) -> bool:
        """Waits for the text, and clicks it. Several matches are an error, unless `nth` picks one, from 0."""
        return self._mouse("click-text", text, nth=nth)

    def mouse_down(self, x: int, y: int, button: MouseButton = MouseButton.LEFT) -> bool:
        return self._mouse("mouse-down", x, y, button)

    def mouse_up(self, x: int, y: int, button: MouseButton = MouseButton.LEFT) -> bool:
        return self._mouse("mouse-up", x, y, button)

    def mouse_move(self, x: int, y: int) -> bool:
        return self._mouse("move", x, y)

    def drag(self, x1: int, y1: int, x2: int, y2: int, button: MouseButton = MouseButton.LEFT) -> bool:
        return self._mouse("drag", x1, y1, x2, y2, button)

    def mouse_scroll(self, x: int, y: int, direction: ScrollDirection, count: int = 1) -> bool:
        return self._mouse("scroll", x, y, direction, count)

    def _mouse(self, kind: str, *values: object, nth: int | None = None) -> bool:
        try:
            self.send(
                f"{kind}:" + ",".join(str(each.value if isinstance(each, Enum) else each) for each in values), nth=nth
            )
        except TrecError as error:
            if self.require_mouse or error.code != "mouse_off":
                raise
            return False
        return True
