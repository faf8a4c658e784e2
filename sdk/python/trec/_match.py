"""What to look for, and what was found."""

from __future__ import annotations

import re
from typing import Any, Union

from ._errors import BAD_INPUT, TrecError
from ._regex import Regex, translate
from ._snapshot import Position

#: Literal text, or a compiled regular expression.
Text = Union[str, "re.Pattern[str]"]


class Query:
    """One text to look for. With `regex`, a string is a regular expression too."""

    def __init__(self, text: Text, regex: bool = False) -> None:
        if not isinstance(text, (str, re.Pattern)):
            raise TrecError(BAD_INPUT, "usage", f"Cannot look for {text!r}.", "Give a string, or a compiled pattern.")
        self.regex = translate(text) if regex or not isinstance(text, str) else None
        self.params: dict[str, object] = {"text": self.regex.source, "regex": True} if self.regex else {"text": text}

    def read(self, match: Any, which: int = 0) -> Match:
        found = Match(match["x"], match["y"])
        found.text, found.width, found.which = match["text"], match["width"], which
        found._regex, found._captures = self.regex, match.get("groups", [])
        return found


class Match(Position):
    """Where text is on the screen. It unpacks and compares as `(x, y)`."""

    text: str
    #: The cells that it takes on its first row.
    width: int
    #: In a wait for several texts, the index of the one that matched.
    which: int
    _regex: Regex | None
    _captures: list[str | None]

    def group(self, group: int | str = 0) -> str | None:
        """As on `re.Match`."""
        regex = self._regex
        number = regex.names.get(group, -1) if regex and isinstance(group, str) else group
        if number == 0:
            return self.text
        if not (regex and isinstance(number, int) and 0 < number <= len(regex.slots)):
            raise IndexError("no such group")
        captured = self._captures[regex.slots[number - 1]]
        if captured is None and number in regex.forgotten:
            message = f"trec cannot tell what group {group!r} matched, because the last turn of a repeat skipped it."
            raise TrecError(BAD_INPUT, "bad_regex", message, "Capture the whole repeat, and search that text with re.")
        return captured

    def groups(self) -> tuple[str | None, ...]:
        return tuple(self.group(index + 1) for index in range(len(self._regex.slots) if self._regex else 0))

    def groupdict(self) -> dict[str, str | None]:
        return {name: self.group(name) for name in (self._regex.names if self._regex else ())}

    def __repr__(self) -> str:
        return f"Match(x={self.x}, y={self.y}, text={self.text!r})"
