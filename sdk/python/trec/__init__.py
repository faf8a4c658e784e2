"""Drives a program in a terminal. Each session runs in a `trec driver` process. See docs/reference/python.md."""

from ._constants import Key
from ._errors import TrecError
from ._input import MouseButton, ScrollDirection
from ._session import Session
from ._snapshot import Attributes, Cell, Color, Cursor, Position, Snapshot

__all__ = [
    "Attributes",
    "Cell",
    "Color",
    "Cursor",
    "Key",
    "MouseButton",
    "Position",
    "ScrollDirection",
    "Session",
    "Snapshot",
    "TrecError",
]
