"""A session's program and terminal."""

from __future__ import annotations

import signal
from dataclasses import dataclass
from typing import Any

from ._snapshot import Position


@dataclass(frozen=True)
class Status:
    command: tuple[str, ...]
    cwd: str
    pid: int
    rows: int
    cols: int
    title: str
    #: None while it is hidden.
    cursor: Position | None
    #: The modes that the program has set, by the driver's names, such as "alternateScreen".
    modes: dict[str, Any]
    #: As from `Session.wait_for_exit`. None while the program runs.
    exit: int | None


def shell_status(ending: Any) -> int:
    """The code, or 128 + N after signal N."""
    if ending["signal"] is None:
        return int(ending["code"])
    return 128 + int(getattr(signal, ending["signal"], ending["signal"][len("SIG") :]))


def read_status(result: Any) -> Status:
    cursor, ending = result["cursor"], result["exit"]
    return Status(
        command=tuple(result["command"]),
        cursor=cursor and Position(cursor["x"], cursor["y"]),
        exit=ending and shell_status(ending),
        **{name: result[name] for name in ("cwd", "pid", "rows", "cols", "title", "modes")},
    )
