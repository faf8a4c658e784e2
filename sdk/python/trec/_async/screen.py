"""Reading the screen."""

from __future__ import annotations

import os

from .._match import Match, Query, Text
from .._snapshot import Snapshot, read_snapshot
from .base import AsyncBase


class AsyncScreen(AsyncBase):
    async def find_text(self, text: Text, *, regex: bool = False, nth: int = 0) -> Match | None:
        """The first match on the screen as it is now, or the one that `nth` picks, from 0."""
        query = Query(text, regex)
        matches = (await self._call_in_region("find", nth=nth, **query.params))["matches"]
        return query.read(matches[0]) if matches else None

    async def find_all_text(self, text: Text, *, regex: bool = False) -> list[Match]:
        query = Query(text, regex)
        return [query.read(match) for match in (await self._call_in_region("find", **query.params))["matches"]]

    async def snapshot_text(
        self, *, scrollback: bool = False, settle_ms: int | None = None, deadline_ms: int | None = None
    ) -> str:
        """The settled screen's rows, right-trimmed. In any snapshot, `deadline_ms=0` does not wait for it to settle."""
        shown = await self._call_in_region("show", scrollback=scrollback, settleMs=settle_ms, deadlineMs=deadline_ms)
        return str(shown["text"])

    async def snapshot(self, *, settle_ms: int | None = None, deadline_ms: int | None = None) -> Snapshot:
        return read_snapshot(await self._call_in_region("snapshot", settleMs=settle_ms, deadlineMs=deadline_ms))

    async def save_snapshot(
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
        saved = await self._call_in_region("snapshot", out=out, force=force, settleMs=settle_ms, deadlineMs=deadline_ms)
        return dict(saved["files"])
