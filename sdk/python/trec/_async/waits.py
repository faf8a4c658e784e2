"""Waiting for a screen."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .._errors import TrecError
from .._match import Match, Query, Text
from .._status import shell_status
from .base import AsyncBase


def _queries(text: Text | Sequence[Text], regex: bool) -> tuple[list[Query], dict[str, object]]:
    """One query for each text, and the parameters of a wait for them."""
    if isinstance(text, Sequence) and not isinstance(text, (str, bytes)):
        queries = [Query(each, regex) for each in text]
        return queries, {"texts": [query.params for query in queries]}
    query = Query(text, regex)
    return [query], query.params


class AsyncWaits(AsyncBase):
    """The `wait_for` methods raise, with the screen, if the time runs out or the program ends first."""

    async def wait_for_text(
        self,
        text: Text | Sequence[Text],
        timeout_ms: int | None = None,
        *,
        regex: bool = False,
        idle: bool = False,
        nth: int | None = None,
        visible: bool = False,
    ) -> Match:
        """Returns the first match, or the one that `nth` picks. Of several texts, the first to show ends the wait.

        After Enter on the main screen, a match must include something that was printed since, and may have scrolled
        off: its `y` is then negative. With `visible`, any text on the screen will do.

        With `idle`, in any wait, the program must also be quiet.
        """
        __tracebackhide__ = True
        queries, params = _queries(text, regex)
        result = await self._wait(timeout_ms, idle=idle, nth=nth, visible=visible, **params)
        which: int = result.get("index", 0)
        return queries[which].read(result["match"], which)

    async def wait_for_regex(
        self,
        pattern: Text | Sequence[Text],
        timeout_ms: int | None = None,
        *,
        idle: bool = False,
        nth: int | None = None,
        visible: bool = False,
    ) -> Match:
        """The pattern is a Python regular expression, compiled or not. `^` and `$` match at each line."""
        __tracebackhide__ = True
        return await self.wait_for_text(pattern, timeout_ms, regex=True, idle=idle, nth=nth, visible=visible)

    async def wait_for_gone(
        self,
        text: Text | Sequence[Text] | None = None,
        timeout_ms: int | None = None,
        *,
        regex: bool = False,
        idle: bool = False,
    ) -> None:
        """Waits until none of the texts shows. With no text, a pane waits until it has itself gone."""
        __tracebackhide__ = True
        await self._wait(timeout_ms, gone=True, idle=idle, **({} if text is None else _queries(text, regex)[1]))

    async def wait_for_change(self, timeout_ms: int | None = None, *, idle: bool = False) -> None:
        """Waits for a screen unlike the one before the last input."""
        __tracebackhide__ = True
        await self._wait(timeout_ms, change=True, idle=idle)

    async def wait_for_prompt(self, timeout_ms: int | None = None, *, idle: bool = False) -> None:
        """Waits for a shell or REPL to be back at its prompt."""
        __tracebackhide__ = True
        await self._wait(timeout_ms, prompt=True, idle=idle)

    async def wait_for_idle(self, timeout_ms: int | None = None, *, settle_ms: int | None = None) -> None:
        __tracebackhide__ = True
        await self._wait(timeout_ms, idle=True, settleMs=settle_ms)

    async def wait_for_exit(self, timeout_ms: int | None = None) -> int:
        """Returns the program's exit status."""
        __tracebackhide__ = True
        return shell_status((await self._call("wait", exit=True, timeoutMs=self._timeout(timeout_ms)))["exit"])

    async def expect_text(
        self, text: Text | Sequence[Text], timeout_ms: int | None = None, *, regex: bool = False, gone: bool = False
    ) -> bool:
        """Whether the text is on the screen before the timeout, or with `gone`, absent. Old text counts too."""
        try:
            await self._wait(timeout_ms, gone=gone, visible=True, **_queries(text, regex)[1])
        except TrecError as error:
            if error.code not in ("wait_timed_out", "program_exited"):
                raise
            return False
        return True

    async def _wait(self, timeout_ms: int | None, **condition: object) -> Any:
        __tracebackhide__ = True
        return await self._call_in_region("wait", timeoutMs=self._timeout(timeout_ms), **condition)
