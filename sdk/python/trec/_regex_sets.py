"""Writes, in JavaScript's syntax, the parts of a Python regular expression that match one character."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

#: What `\d`, `\s` and `\w` hold, as the inside of a JavaScript class: in Unicode mode, and with re.ASCII.
_CATEGORIES = {
    "d": (r"\p{Nd}", "0-9"),
    "s": (r"\t-\r\x1c-\x20\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000", r"\t-\r\x20"),
    "w": (r"\p{L}\p{N}_", "A-Za-z0-9_"),
}
#: Unicode has no letter with a case past its first two planes.
_END_OF_CASED = 0x20000
_BLOCK = 256


def _character(code: int) -> str:
    text = chr(code)
    return text if text.isascii() and text.isalnum() else f"\\u{{{code:x}}}"


def _listed(characters: Iterable[str]) -> str:
    return "".join(_character(ord(each)) for each in sorted(characters))


def category(letter: str, flags: int) -> str:
    return _CATEGORIES[letter.lower()][bool(flags & re.ASCII)]


def _case_sensitive(members: tuple[Any, ...], negated: bool, flags: int) -> str:
    inside = ""
    # A JavaScript class cannot hold the complement of another.
    complements = []
    for member in members:
        if not isinstance(member, str):
            inside += "-".join(map(_character, sorted(set(member))))
        elif member.islower():
            inside += category(member, flags)
        else:
            complements.append(f"[^{category(member, flags)}]")
    if not complements:
        return f"[^{inside}]" if negated else f"[{inside}]"
    if not inside and not negated and len(complements) == 1:
        return complements[0]
    return f"(?:(?{'!' if negated else '='}{'|'.join([f'[{inside}]', *complements])})[^])"


@cache
def _cased_characters() -> str:
    def has_case(text: str) -> bool:
        return text.lower() != text or text.upper() != text

    blocks = ("".join(map(chr, range(start, start + _BLOCK))) for start in range(0, _END_OF_CASED, _BLOCK))
    return "".join(filter(has_case, "".join(filter(has_case, blocks))))


def _python_source(members: tuple[Any, ...], negated: bool) -> str:
    def source(member: Any) -> str:
        return f"\\{member}" if isinstance(member, str) else "-".join(f"\\U{code:08x}" for code in sorted(set(member)))

    return f"[{'^' * negated}{''.join(map(source, members))}]"


@lru_cache(maxsize=1024)
def character_set(members: tuple[Any, ...], negated: bool, flags: int) -> str:
    r"""Each member is a range of code points, as a pair, or the letter of an escape such as `\d` or `\W`."""
    exact = _case_sensitive(members, negated, flags)
    if not flags & re.IGNORECASE:
        return exact
    # The languages fold case differently, so `re` itself is asked what ignoring case changes.
    source, mode = _python_source(members, negated), flags & re.ASCII
    with_case = set(re.findall(source, _cased_characters(), mode))
    without_case = set(re.findall(source, _cased_characters(), mode | re.IGNORECASE))
    added, removed = _listed(without_case - with_case), _listed(with_case - without_case)
    if removed:
        exact = f"(?:(?![{removed}]){exact})"
    return f"(?:{exact}|[{added}])" if added else exact
