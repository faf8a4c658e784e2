"""One run of a pytest test: its sessions, and the screens and recordings that it saves if it fails."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Union

from ._errors import TrecError
from ._stored_screens import shown_path
from ._sync.session import Session

if TYPE_CHECKING:
    from ._async.session import AsyncSession

AnySession = Union[Session, "AsyncSession"]


def _call(session: AnySession, method: str, **params: object) -> Any:
    """Blocks, so that it needs no event loop. It also reaches a closed session that keeps a recording."""
    state = session._state
    assert state.engine
    return state.engine.blocking.call(method, {"session": state.session, **params})


def _close(session: AnySession) -> None:
    if session._state.is_running:
        session._state.is_running = False
        _call(session, "close")


class Attempt:
    """A retry is another attempt, with a folder of its own."""

    def __init__(self, root: Path, folder: Path, title: str, earlier: Attempt | None) -> None:
        self.sessions: list[AnySession] = []
        self._root = root
        self._title = title
        self._retries: int = earlier._retries + 1 if earlier else 0
        self._folder = folder.with_name(f"{folder.name}.retry-{self._retries}") if earlier else folder
        #: The files that this attempt and earlier ones have saved.
        self._saved: set[Path] = earlier._saved if earlier else set()
        self._has_failed = False

    def report_failure(self) -> Iterator[tuple[str, str]]:
        """Saves each session's artifacts, and yields a heading and a text that names them."""
        self._has_failed = True
        for number, session in enumerate(self.sessions, 1):
            if session._state.session:
                lines = self._save(session, "" if number == 1 else f"-{number}")
                yield f"trec session {number}", "\n".join(lines)

    def close_sessions(self) -> None:
        with contextlib.ExitStack() as closings:
            for session in self.sessions:
                closings.callback(_close, session)

    def finish(self) -> None:
        """Stops the engines. If the test has passed on a retry, removes what its failed attempts saved."""
        while self.sessions:
            state = self.sessions.pop()._state
            if state.engine:
                state.engine.blocking.stop()
        while self._saved and not self._has_failed:
            path = self._saved.pop()
            path.unlink(missing_ok=True)
            with contextlib.suppress(OSError):  # The folder holds something else.
                for folder in path.parents:
                    if folder.is_relative_to(self._root):
                        folder.rmdir()

    def _save(self, session: AnySession, suffix: str) -> Iterator[str]:
        """It never raises, which would hide the test's failure."""
        stem = self._folder / f"screen{suffix}"
        try:
            rows = _call(session, "show", deadlineMs=0)["text"].splitlines()
            yield from [f"│ {row}".rstrip() for row in rows] or ["The screen is blank."]
            self._write(session, "snapshot", out=str(stem), deadlineMs=0)
            yield f"The screen is saved as {shown_path(stem)}.{{png,svg,json,txt,ansi}}"
        except TrecError as error:
            yield f"The screen could not be saved. {error.message}"
        if not session._options["keepRecording"]:
            return
        try:
            out = str(self._folder / f"recording{suffix}")
            files = self._write(session, "saveRecording", out=out, title=self._title)
            yield f"To watch the test, open {shown_path(files['html'])}"
        except TrecError as error:
            yield f"The recording could not be saved. {error.message}"

    def _write(self, session: AnySession, method: str, **params: object) -> dict[str, Path]:
        files = {kind: Path(path) for kind, path in _call(session, method, **params)["files"].items()}
        self._saved.update(files.values())
        return files
