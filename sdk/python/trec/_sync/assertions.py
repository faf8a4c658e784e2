# Written by scripts/build/20-sdk-blocking.ts from _async/assertions.py. Do not edit.
"""Assertions that retry. The engine judges them, as it does vitest's matchers."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Literal

from .._match import Query, Text
from .._stored_screens import store
from .base import Base


def _given(**values: object) -> dict[str, object]:
    return {name: value for name, value in values.items() if value is not None}


class Assertions(Base):
    """Each checks after every output, and raises `ExpectationError` if the time runs out or the program ends first.

    With `negate`, each expects the opposite.
    """

    def assert_text(
        self,
        text: Text,
        *,
        regex: bool = False,
        nth: int | None = None,
        negate: bool = False,
        timeout_ms: int | None = None,
    ) -> None:
        """The text is on the screen. It may wrap over rows. `nth` judges only that match, from 0."""
        __tracebackhide__ = True
        self._expect(negate, timeout_ms, nth=nth, **Query(text, regex).params)

    def assert_style(
        self,
        where: Text | tuple[int, int],
        *,
        bold: bool | None = None,
        faint: bool | None = None,
        italic: bool | None = None,
        inverse: bool | None = None,
        invisible: bool | None = None,
        blink: bool | None = None,
        strikethrough: bool | None = None,
        overline: bool | None = None,
        foreground: str | int | None = None,
        background: str | int | None = None,
        underline: bool | str | None = None,
        link: str | Literal[False] | None = None,
        nth: int | None = None,
        negate: bool = False,
        timeout_ms: int | None = None,
    ) -> None:
        """The cell at `(x, y)`, or every character of some match, has this style. With `negate` it must still show.

        A colour is "default", a name such as "bright-red", a palette index or "#rrggbb", before `inverse` swaps them.
        """
        __tracebackhide__ = True
        style = _given(bold=bold, faint=faint, italic=italic, inverse=inverse, invisible=invisible, blink=blink)
        style |= _given(strikethrough=strikethrough, overline=overline, foreground=foreground, background=background)
        style |= _given(underline=underline)
        if link is not None:
            style["link"] = link or None
        place = {"at": {"x": where[0], "y": where[1]}} if isinstance(where, tuple) else Query(where).params
        self._expect(negate, timeout_ms, style=style, nth=nth, **place)

    def assert_cursor(
        self,
        x: int | None = None,
        y: int | None = None,
        *,
        visible: bool | None = None,
        style: Literal["block", "underline", "bar"] | None = None,
        blinking: bool | None = None,
        negate: bool = False,
        timeout_ms: int | None = None,
    ) -> None:
        """The cursor has all that is given. A hidden cursor has no position or style."""
        __tracebackhide__ = True
        self._expect(negate, timeout_ms, cursor=_given(x=x, y=y, visible=visible, style=style, blinking=blinking))

    def assert_exit(self, status: int | str, *, negate: bool = False, timeout_ms: int | None = None) -> None:
        """The program ends with this status, or by a signal such as "SIGINT". With `negate` it must still end."""
        __tracebackhide__ = True
        self._call("expect", exit=status, timeoutMs=self._timeout(timeout_ms), **{"not": negate})

    def assert_shows_screen(self, block: str, *, negate: bool = False, timeout_ms: int | None = None) -> None:
        """The screen matches this block, which is written as in a tape."""
        __tracebackhide__ = True
        self._call_in_region(
            "matchScreen",
            name="the block",
            stored=block,
            howToUpdate="change the block",
            timeoutMs=self._timeout(timeout_ms),
            **{"not": negate},
        )

    def assert_screen(
        self,
        name: str | os.PathLike[str] | None = None,
        *,
        masks: Sequence[Text] = (),
        ignore_style: bool = False,
        ignore_cursor: bool = False,
        settle_ms: int | None = None,
        update: bool = False,
        negate: bool = False,
        timeout_ms: int | None = None,
    ) -> None:
        """The screen is the stored one. The first run stores it, and `pytest --trec-update` or `update` replaces it.

        Args:
            name: A name under `__screens__`, by default the test's. Outside pytest, give the file as a `Path`.
            masks: Text or compiled patterns that differ from run to run, and are left out.
        """
        __tracebackhide__ = True
        screens = self._state.screens
        path = screens.path_of(name)
        params = screens.params_for(path, update)
        result = self._call_in_region(
            "matchScreen",
            masks=[Query(mask).params for mask in ([masks] if isinstance(masks, str) else masks)],
            ignoreStyle=ignore_style,
            ignoreCursor=ignore_cursor,
            settleMs=settle_ms,
            timeoutMs=self._timeout(timeout_ms),
            **{"not": negate, **params},
        )
        if result["text"] != params["stored"]:
            store(path, result["text"])

    def _expect(self, negate: bool, timeout_ms: int | None, **expectation: object) -> None:
        __tracebackhide__ = True
        self._call_in_region("expect", timeoutMs=self._timeout(timeout_ms), **{"not": negate, **expectation})
