# Written by scripts/build/20-sdk-blocking.ts from _async/screen.py. Do not edit.
"""Reading the screen."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator

from .._errors import TrecError
from .._match import Match, Query, Text
from .._snapshot import Highlight, Snapshot, read_highlight, read_snapshot
from .base import Base

_SCREENS_TIMEOUT_MS = 5000


class Screen(Base):
    def find_text(self, text: Text, *, regex: bool = False, nth: int = 0) -> Match | None:
        """The first match on the screen as it is now, or the one that `nth` picks, from 0."""
        query = Query(text, regex)
        matches = (self._call_in_region("find", nth=nth, **query.params))["matches"]
        return query.read(matches[0]) if matches else None

    def find_all_text(self, text: Text, *, regex: bool = False) -> list[Match]:
        query = Query(text, regex)
        return [query.read(match) for match in (self._call_in_region("find", **query.params))["matches"]]

    def snapshot_text(
        self, *, scrollback: bool = False, settle_ms: int | None = None, deadline_ms: int | None = None
    ) -> str:
        """The settled screen's rows, right-trimmed. In any snapshot, `deadline_ms=0` does not wait for it to settle."""
        shown = self._call_in_region("show", scrollback=scrollback, settleMs=settle_ms, deadlineMs=deadline_ms)
        return str(shown["text"])

    def snapshot(self, *, settle_ms: int | None = None, deadline_ms: int | None = None) -> Snapshot:
        return read_snapshot(self._call_in_region("snapshot", settleMs=settle_ms, deadlineMs=deadline_ms))

    def marks(self, *, settle_ms: int | None = None, deadline_ms: int | None = None) -> list[Highlight]:
        """The text that the settled screen selects or highlights, in reading order."""
        shown = self._call_in_region("show", marks=True, settleMs=settle_ms, deadlineMs=deadline_ms)
        return [read_highlight(mark) for mark in shown["marks"]]

    def screens(self, timeout_ms: int | None = None) -> Iterator[Snapshot]:
        """Yields the screen now, and again whenever it may have changed, until the program ends or the time is up.

        This is the way to wait for anything that the other waits cannot express. A pane yields nothing while it is
        not on the screen.
        """
        timeout_ms = self._timeout(timeout_ms)
        deadline = time.monotonic() + (_SCREENS_TIMEOUT_MS if timeout_ms is None else timeout_ms) / 1000
        view = self._call("watch")
        while True:
            try:
                snapshot = self.snapshot(deadline_ms=0)
            except TrecError as error:
                if error.code != "no_pane":
                    raise
            else:
                yield snapshot
            left_ms = round((deadline - time.monotonic()) * 1000)
            if view["exit"] or left_ms <= 0:
                return
            view = self._call("watch", after=view["revision"], timeoutMs=left_ms)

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
        saved = self._call_in_region("snapshot", out=out, force=force, settleMs=settle_ms, deadlineMs=deadline_ms)
        return dict(saved["files"])
