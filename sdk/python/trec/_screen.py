"""Waiting for a screen, and reading it."""

from __future__ import annotations

import os
import signal
from abc import ABC, abstractmethod
from typing import Any

from ._errors import TrecError
from ._snapshot import Position, Snapshot, read_snapshot


def shell_status(ending: Any) -> int:
    """The code, or 128 + N after signal N."""
    if ending["signal"] is None:
        return int(ending["code"])
    return 128 + int(getattr(signal, ending["signal"], ending["signal"][len("SIG") :]))


class Screen(ABC):
    """The `wait_for` methods raise, with the screen, if the time runs out or the program ends first."""

    timeout_ms: int | None

    @abstractmethod
    def _call(self, method: str, **params: object) -> Any: ...

    def wait_for_text(
        self, text: str, timeout_ms: int | None = None, *, regex: bool = False, idle: bool = False
    ) -> Position:
        """Returns the first match. With `idle`, in any wait, the program must also be quiet."""
        match = self._wait(timeout_ms, text=text, regex=regex, idle=idle)["match"]
        return Position(match["x"], match["y"])

    def wait_for_regex(self, pattern: str, timeout_ms: int | None = None, *, idle: bool = False) -> Position:
        """The pattern is a JavaScript regular expression, as it is in every method that takes `regex`."""
        return self.wait_for_text(pattern, timeout_ms, regex=True, idle=idle)

    def wait_for_gone(
        self, text: str, timeout_ms: int | None = None, *, regex: bool = False, idle: bool = False
    ) -> None:
        self._wait(timeout_ms, text=text, regex=regex, gone=True, idle=idle)

    def wait_for_change(self, timeout_ms: int | None = None, *, idle: bool = False) -> None:
        """Waits for a screen unlike the one before the last input."""
        self._wait(timeout_ms, change=True, idle=idle)

    def wait_for_idle(self, timeout_ms: int | None = None, *, settle_ms: int | None = None) -> None:
        self._wait(timeout_ms, idle=True, settleMs=settle_ms)

    def wait_for_exit(self, timeout_ms: int | None = None) -> int:
        """Returns the program's exit status."""
        return shell_status(self._wait(timeout_ms, exit=True)["exit"])

    def expect_text(self, text: str, timeout_ms: int | None = None, *, regex: bool = False, gone: bool = False) -> bool:
        """Whether the text appears before the timeout, or with `gone`, disappears."""
        try:
            self._wait(timeout_ms, text=text, regex=regex, gone=gone)
        except TrecError as error:
            if error.code not in ("wait_timed_out", "program_exited"):
                raise
            return False
        return True

    def find_text(self, text: str, *, regex: bool = False) -> Position | None:
        """The first match on the screen as it is now."""
        return next(iter(self.find_all_text(text, regex=regex)), None)

    def find_all_text(self, text: str, *, regex: bool = False) -> list[Position]:
        return [Position(match["x"], match["y"]) for match in self._call("find", text=text, regex=regex)["matches"]]

    def snapshot_text(
        self, *, scrollback: bool = False, settle_ms: int | None = None, deadline_ms: int | None = None
    ) -> str:
        """The settled screen's rows, right-trimmed. In any snapshot, `deadline_ms=0` does not wait for it to settle."""
        return str(self._call("show", scrollback=scrollback, settleMs=settle_ms, deadlineMs=deadline_ms)["text"])

    def snapshot(self, *, settle_ms: int | None = None, deadline_ms: int | None = None) -> Snapshot:
        return read_snapshot(self._call("snapshot", settleMs=settle_ms, deadlineMs=deadline_ms))

    def save_snapshot(
        self,
        stem: str | os.PathLike[str],
        *,
        force: bool = False,
        settle_ms: int | None = None,
        deadline_ms: int | None = None,
    ) -> dict[str, str]:
        """Writes STEM.svg, .png, .json, .txt and .ansi, or the one that `stem` names. Returns the paths by format.

        Files that are not from an earlier capture are replaced only with `force`.
        """
        out = os.path.abspath(stem)
        saved = self._call("snapshot", out=out, force=force, settleMs=settle_ms, deadlineMs=deadline_ms)
        return dict(saved["files"])

    def _wait(self, timeout_ms: int | None, **condition: object) -> Any:
        return self._call("wait", timeoutMs=self.timeout_ms if timeout_ms is None else timeout_ms, **condition)
