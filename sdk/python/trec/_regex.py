"""Translates a Python regular expression into a JavaScript one with the same matches, for the engine to run.

Python's own parser reads the pattern, so its syntax and flags are never interpreted here. Where JavaScript would match
differently, the pattern is refused. tests/test_regex.py compares the results with those of `re`.
"""

from __future__ import annotations

import importlib
import re
import sys
from functools import lru_cache
from typing import Any, NamedTuple

from ._errors import BAD_INPUT, TrecError
from ._regex_sets import category, character_set

_parser = importlib.import_module("re._parser" if sys.version_info >= (3, 11) else "sre_parse")

_CATEGORY_LETTERS = {"DIGIT": "d", "SPACE": "s", "WORD": "w", "NOT_DIGIT": "D", "NOT_SPACE": "S", "NOT_WORD": "W"}
_FLAG_LETTERS = {re.ASCII: "a", re.IGNORECASE: "i", re.MULTILINE: "m", re.DOTALL: "s", re.VERBOSE: "x"}
_START_OF_SCREEN = "(?<![^])"
#: The engine ends each row with a line feed, blank rows too. The text ends where only those are left.
_END_OF_SCREEN = r"(?=\n*(?![^]))"


class Regex(NamedTuple):
    #: For the engine. It starts with the comment that names it in errors and markers.
    source: str
    #: For each group, from the first, its index among the groups that the engine returns.
    slots: tuple[int, ...]
    names: dict[str, int]
    #: The groups that a repeat may skip in its last turn. JavaScript then forgets their text, and Python does not.
    forgotten: frozenset[int]


class _Unsupported(Exception):
    """Its arguments complete "It ...", and say what to do instead."""


def _may_be_empty(nodes: Any) -> bool:
    return bool(nodes.getwidth()[0] == 0)


def _member(kind: Any, value: Any) -> tuple[int, int] | str:
    if kind.name == "CATEGORY":
        return _CATEGORY_LETTERS[value.name.removeprefix("CATEGORY_")]
    return (value, value) if kind.name == "LITERAL" else (value[0], value[1])


def _anchor(name: str, flags: int) -> str:
    word = f"[{category('w', flags)}]"
    by_line = flags & re.MULTILINE
    return {
        "AT_BEGINNING": r"(?<![^\n])" if by_line else _START_OF_SCREEN,
        "AT_END": r"(?![^\n])" if by_line else _END_OF_SCREEN,
        "AT_BEGINNING_STRING": _START_OF_SCREEN,
        "AT_END_STRING": _END_OF_SCREEN,
        "AT_BOUNDARY": f"(?:(?<={word})(?!{word})|(?<!{word})(?={word}))",
        "AT_NON_BOUNDARY": f"(?:(?<={word})(?={word})|(?<!{word})(?!{word}))",
    }[name]


class _Translator:
    """Each method returns JavaScript source. `matched` holds the groups that are certain to have matched so far."""

    def __init__(self) -> None:
        #: The JavaScript number of each Python group. They differ, because an atomic group takes a number too.
        self.numbers: dict[int, int] = {}
        self.group_count = 0
        self.forgotten: set[int] = set()
        #: Whether some part tries to match nothing before it tries to match something.
        self.tries_empty_first = False

    def sequence(self, nodes: Any, flags: int, matched: set[int]) -> str:
        return "".join(self._node(kind, value, flags, matched) for kind, value in nodes)

    def _node(self, kind: Any, value: Any, flags: int, matched: set[int]) -> str:
        name = kind.name
        if name in ("LITERAL", "NOT_LITERAL"):
            return character_set(((value, value),), name == "NOT_LITERAL", flags)
        if name == "IN":
            members = tuple(_member(*item) for item in value if item[0].name != "NEGATE")
            return character_set(members, len(members) < len(value), flags)
        if name == "CATEGORY":
            return character_set((_member(kind, value),), False, flags)
        if name == "ANY":
            return "[^]" if flags & re.DOTALL else r"[^\n]"
        if name == "FAILURE":
            return "[]"
        if name == "AT":
            return _anchor(value.name, flags)
        if name == "BRANCH":
            return self._branches(value[1], flags, matched)
        if name == "SUBPATTERN":
            return self._group(value, flags, matched)
        if name in ("MAX_REPEAT", "MIN_REPEAT"):
            return self._repeat(value, name == "MIN_REPEAT", flags, matched)
        if name in ("ATOMIC_GROUP", "POSSESSIVE_REPEAT"):
            return self._atomic(value if name == "ATOMIC_GROUP" else [(_parser.MAX_REPEAT, value)], flags, matched)
        if name in ("ASSERT", "ASSERT_NOT"):
            return self._lookaround(value, name == "ASSERT_NOT", flags, matched)
        if name == "GROUPREF":
            return self._backreference(value, flags, matched)
        if name == "GROUPREF_EXISTS":
            raise _Unsupported("has a conditional group, (?(...)...)", "Write the two cases as alternatives.")
        raise _Unsupported(f"uses {name}, which trec does not know", "Write it another way.")

    def _branches(self, branches: list[Any], flags: int, matched: set[int]) -> str:
        self.tries_empty_first |= any(map(_may_be_empty, branches[:-1]))
        outcomes = [set(matched) for _ in branches]
        sources = [self.sequence(branch, flags, outcome) for branch, outcome in zip(branches, outcomes)]
        matched |= set.intersection(*outcomes)
        return f"(?:{'|'.join(sources)})"

    def _group(self, value: Any, flags: int, matched: set[int]) -> str:
        number, added, removed, nodes = value
        flags = (flags & ~re.ASCII if added & re.UNICODE else flags) & ~removed | added
        if number is None:
            return f"(?:{self.sequence(nodes, flags, matched)})"
        self.group_count += 1
        self.numbers[number] = self.group_count
        source = self.sequence(nodes, flags, matched)
        matched.add(number)
        return f"({source})"

    def _repeat(self, value: Any, is_lazy: bool, flags: int, matched: set[int]) -> str:
        least, most, nodes = value
        self.tries_empty_first |= is_lazy
        groups_before, outcome = set(self.numbers), set(matched)
        source = self.sequence(nodes, flags, outcome)
        if least > 0:
            matched |= outcome
        if most > 1:
            self.forgotten |= set(self.numbers) - groups_before - outcome
        # JavaScript rejects an optional turn that matches nothing, and Python takes it.
        if least == most or not _may_be_empty(nodes):
            return f"(?:{source}){{{least},{'' if most == _parser.MAXREPEAT else most}}}{'?' * is_lazy}"
        if most == 1:
            return f"(?:|{source})" if is_lazy else f"(?:{source}|)"
        raise _Unsupported("repeats a part that can match nothing", "Write (a+b*)* in place of (a*b*)*, say.")

    def _atomic(self, nodes: Any, flags: int, matched: set[int]) -> str:
        """A lookahead never backtracks, so one that captures, and a reference to it, make an atomic group."""
        self.group_count += 1
        number = self.group_count
        return f"(?=({self.sequence(nodes, flags, matched)}))(?:\\{number})"

    def _lookaround(self, value: Any, is_negative: bool, flags: int, matched: set[int]) -> str:
        direction, nodes = value
        source = self.sequence(nodes, flags, set(matched) if is_negative else matched)
        sign = "!" if is_negative else "="
        if direction > 0:
            return f"(?{sign}{source})"
        # JavaScript would match from right to left. Python steps back by the fixed width, and matches forwards.
        return f"(?<{sign}(?={source})[^]{{{nodes.getwidth()[0]}}})"

    def _backreference(self, number: int, flags: int, matched: set[int]) -> str:
        if flags & re.IGNORECASE:
            raise _Unsupported("refers back to a group while ignoring case", r"Write the reference as (?-i:\1).")
        if number not in matched:
            advice = "Make the group's contents optional, and not the group: (a?) in place of (a)?."
            raise _Unsupported("refers back to a group that may not have matched", advice)
        return f"(?:\\{self.numbers[number]})"


def _label(pattern: re.Pattern[str]) -> str:
    """As TypeScript would show it: `/source/flags`, on one line."""
    source = re.sub(r"\s*\n\s*", " " if pattern.flags & re.VERBOSE else r"\\n", pattern.pattern).strip("\n")
    return f"/{source}/" + "".join(letter for flag, letter in _FLAG_LETTERS.items() if pattern.flags & flag)


def _compile(pattern: str | re.Pattern[str]) -> re.Pattern[str]:
    try:
        compiled = re.compile(pattern)
    except (re.error, OverflowError, ValueError) as error:
        message = f"{pattern!r} is not a Python regular expression: {error}."
        raise TrecError(BAD_INPUT, "bad_regex", message, "Correct it, or look for literal text.") from None
    if not isinstance(compiled.pattern, str):
        raise TrecError(BAD_INPUT, "bad_regex", f"{compiled!r} matches bytes.", "Compile it from a str.")
    return compiled


@lru_cache(maxsize=256)
def translate(pattern: str | re.Pattern[str], takes_cells: bool = True) -> Regex:
    """`^` and `$` match at each line, as they do in every language that trec has.

    `takes_cells` is false for a pattern that only accepts or rejects a text, and so may match nothing in it.
    """
    compiled = _compile(pattern)
    nodes = _parser.parse(compiled.pattern, compiled.flags & ~re.DEBUG)
    translator = _Translator()
    try:
        source = translator.sequence(nodes, int(compiled.flags | re.MULTILINE), set())
        # The engine skips empty matches, and does not look for a longer one at the same place as Python does.
        prefers_empty = nodes.getwidth()[1] == 0 or (_may_be_empty(nodes) and translator.tries_empty_first)
        if takes_cells and prefers_empty:
            raise _Unsupported("prefers an empty match, which takes no cell", "Make it match at least one character.")
    except _Unsupported as error:
        message = f"trec cannot search for {_label(compiled)}, because it {error.args[0]}."
        raise TrecError(BAD_INPUT, "bad_regex", message, error.args[1]) from None
    comment = re.sub(r"[\\)]", r"\\\g<0>", _label(compiled))
    slots = tuple(translator.numbers[number] - 1 for number in range(1, compiled.groups + 1))
    return Regex(f"(?#{comment}){source}", slots, dict(compiled.groupindex), frozenset(translator.forgotten))
