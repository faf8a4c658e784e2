"""Drives a program in a terminal. Each session runs in a `trec driver` process. See docs/reference/python.md."""

from typing import TYPE_CHECKING

from ._constants import Key
from ._errors import ExpectationError, TrecError
from ._match import Match
from ._mouse import MouseButton, ScrollDirection
from ._output import CommandOutput
from ._snapshot import Attributes, Cell, Color, Cursor, Highlight, Position, Snapshot
from ._status import Status
from ._sync.region import Region
from ._sync.session import Session

if TYPE_CHECKING:
    from ._async.region import AsyncRegion
    from ._async.session import AsyncSession
else:

    def __getattr__(name):
        """Loads the classes for asyncio on first use, because asyncio takes longer to import than this package."""
        if name not in ("AsyncRegion", "AsyncSession"):
            raise AttributeError(f"module 'trec' has no attribute {name!r}")
        from ._async import session

        return getattr(session, name)


__all__ = [
    "AsyncRegion",
    "AsyncSession",
    "Attributes",
    "Cell",
    "Color",
    "CommandOutput",
    "Cursor",
    "ExpectationError",
    "Highlight",
    "Key",
    "Match",
    "MouseButton",
    "Position",
    "Region",
    "ScrollDirection",
    "Session",
    "Snapshot",
    "Status",
    "TrecError",
]
