from __future__ import annotations

import re
from typing import Any

BAD_INPUT = 2
CANNOT_RUN = 3

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class TrecError(Exception):
    """Any failure of a session. It prints as its message, its hint and the screen at the time."""

    __module__ = "trec"

    def __init__(self, exit_code: int, code: str, message: str, hint: str, details: dict[str, Any] | None = None):
        super().__init__(exit_code, code, message, hint, details)
        #: What the trec command would exit with: 1 a check failed, 2 bad input, 3 could not run.
        self.exit_code = exit_code
        #: Stable, such as "wait_timed_out".
        self.code = code
        self.message = message
        self.hint = hint
        self.details = details or {}
        #: The rows of the screen, if the failure has to do with it.
        self.screen: list[str] | None = self.details.get("screen")

    def __str__(self) -> str:
        rows = ["The screen is blank."] if self.screen == [] else [f"│ {row}".rstrip() for row in self.screen or []]
        return _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", "\n".join([self.message, self.hint, *rows]))


class ExpectationError(TrecError, AssertionError):
    """An `assert_` method's condition did not come to hold."""

    __module__ = "trec"
