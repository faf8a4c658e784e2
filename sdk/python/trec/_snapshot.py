"""A screen as styled cells."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from operator import itemgetter
from typing import Any, NamedTuple


class Position(NamedTuple):
    """A cell, counted from 0: the column, then the row."""

    x: int
    y: int


class Color(NamedTuple):
    r: int
    g: int
    b: int


@dataclass(frozen=True)
class Attributes:
    bold: bool = False
    italic: bool = False
    faint: bool = False
    invisible: bool = False
    strikethrough: bool = False
    overline: bool = False
    #: "single", "double", "curly", "dotted" or "dashed".
    underline: str | None = None


@dataclass(frozen=True)
class Cell:
    x: int
    y: int
    text: str
    width: int
    #: Both with inverse applied.
    foreground: Color
    background: Color
    attributes: Attributes = Attributes()
    link: str | None = None


@dataclass(frozen=True)
class Cursor:
    x: int
    y: int
    #: "block", "underline" or "bar".
    style: str
    blinking: bool
    color: Color


@dataclass(frozen=True)
class Highlight:
    """Text that the screen selects or highlights."""

    x: int
    y: int
    #: Without the blanks around it. If it is long, only its start.
    text: str
    #: The cells that `text` takes.
    width: int
    #: "inverse", "underline", or a background such as "on blue".
    style: str
    #: The last cell with text, if the highlight goes on past `text`.
    end: Position | None


@dataclass(frozen=True)
class Snapshot:
    """An immutable screen. It stays valid after its session has closed."""

    rows: int
    cols: int
    #: As from `Session.snapshot_text`.
    text: str
    title: str
    #: None while it is hidden.
    cursor: Cursor | None
    foreground: Color
    background: Color
    #: In reading order, without plain blanks and the second halves of wide characters.
    cells: tuple[Cell, ...] = field(repr=False)

    def cell(self, x: int, y: int) -> Cell:
        """Any cell, blanks included. The second half of a wide character has no text, and a width of 0."""
        if not (0 <= x < self.cols and 0 <= y < self.rows):
            raise IndexError(f"{x},{y} is outside the {self.cols}x{self.rows} screen.")
        if cell := self._by_position.get((x, y)):
            return cell
        if (left := self._by_position.get((x - 1, y))) and left.width > 1:
            return replace(left, x=x, text="", width=0)
        return Cell(x, y, " ", 1, self.foreground, self.background)

    @cached_property
    def _by_position(self) -> dict[tuple[int, int], Cell]:
        return {(cell.x, cell.y): cell for cell in self.cells}


def _colors(source: Any) -> tuple[Color, Color]:
    return Color(**source["foreground"]), Color(**source["background"])


#: Cached, because a screen has few distinct Attributes and a frozen dataclass is slow to construct.
_attributes = cache(Attributes)
_attribute_values = itemgetter(*Attributes.__dataclass_fields__)


def _read_cell(cell: Any) -> Cell:
    attributes = _attributes(*_attribute_values(cell["attributes"]))
    return Cell(cell["x"], cell["y"], cell["text"], cell["width"], *_colors(cell), attributes, cell.get("link"))


def read_highlight(mark: Any) -> Highlight:
    end = Position(**mark["end"]) if "end" in mark else None
    return Highlight(mark["x"], mark["y"], mark["text"], mark["width"], mark["style"], end)


def read_snapshot(result: Any) -> Snapshot:
    frame = result["frame"]
    shown = frame["cursor"]
    cursor = shown and Cursor(shown["x"], shown["y"], shown["style"], shown["blinking"], Color(**shown["color"]))
    cells = tuple(map(_read_cell, frame["cells"]))
    return Snapshot(frame["rows"], frame["cols"], result["text"], frame["title"], cursor, *_colors(frame), cells)
