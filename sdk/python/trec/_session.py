"""A session's start and end."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any

from ._engine import Engine
from ._errors import BAD_INPUT, CANNOT_RUN, TrecError
from ._input import Input
from ._screen import Screen, shell_status

_CLOSE_GRACE_MS = 2000


def _path(path: str | os.PathLike[str] | None) -> str | None:
    return None if path is None else os.fspath(path)


class Session(Input, Screen):
    """A program in a terminal. One thread at a time may use it.

    Leaving a `with` block closes it; an exception stops the program at once.

    Args:
        record_file: A .trec file to record to. It may replace a script's recording, but not one that a person made.
        force: Let `record_file` replace a file that trec would otherwise refuse to overwrite.
        display: Show the session on stdout as it runs.
        cwd: The folder to run in.
        env: Changes to the environment. None removes a variable.
        host: The terminal to answer as, such as "kitty".
        theme: A built-in theme's name, or a theme file's path.
        scrollback: The rows kept above the screen.
        clean: Give a shell a fixed prompt and no start-up files.
        lenient: Skip a mouse release or move, a resize or a Ctrl-D that the program has no more use for.
        prompts: Variables that hold secrets, each with a part of its prompt. They must be set, are hidden from
            the program, and are typed only at that prompt.
        require_mouse: Raise where a mouse method would return False.
        timeout_ms: The timeout of each wait that is not given one.
    """

    def __init__(
        self,
        record_file: str | os.PathLike[str] | None = None,
        *,
        force: bool = False,
        display: bool = False,
        cwd: str | os.PathLike[str] | None = None,
        env: Mapping[str, str | None] | None = None,
        host: str | None = None,
        theme: str | os.PathLike[str] | None = None,
        scrollback: int | None = None,
        clean: bool = False,
        lenient: bool = False,
        prompts: Mapping[str, str] | None = None,
        require_mouse: bool = False,
        timeout_ms: int | None = None,
    ) -> None:
        self.require_mouse = require_mouse
        self.timeout_ms = timeout_ms
        self._options = {
            "record": _path(record_file),
            "force": force,
            "display": display,
            "cwd": _path(cwd),
            "env": dict(env or {}),
            "host": host,
            "theme": _path(theme),
            "scrollback": scrollback,
            "clean": clean,
            "lenient": lenient,
            "prompts": dict(prompts or {}),
        }
        self._engine: Engine | None = None
        self._session = ""
        self._status = 0

    def __enter__(self) -> Session:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is None:
            self.close()
        else:
            self._release()

    def start_shell(self, rows: int | None = None, cols: int | None = None) -> None:
        """Starts $SHELL, else /bin/sh. The default size is 24 rows of 80 columns."""
        self._launch(command=[], userShell=True, rows=rows, cols=cols)

    def start(
        self, command: Sequence[str | os.PathLike[str]], rows: int | None = None, cols: int | None = None
    ) -> None:
        """`command` is the program and its arguments. No shell reads them."""
        if isinstance(command, str):
            hint = 'Write start(["vim", "notes.txt"]).'
            raise TrecError(BAD_INPUT, "usage", "The command must be a list of words.", hint)
        self._launch(command=[os.fspath(word) for word in command], rows=rows, cols=cols)

    def close(self, grace_ms: int = _CLOSE_GRACE_MS) -> int:
        """Gives the program time to read its input and exit, then stops it and all that it started.

        Returns its status: 128 + N after signal N, and 0 if there was no program. Closing again returns the same.
        """
        try:
            if self._engine:
                self._status = shell_status(self._call("close", graceMs=grace_ms)["exit"])
        finally:
            self._release()
        return self._status

    def stop(self) -> int:
        """Waits until the program is quiet, and closes. Returns its status if it had already exited, else 0."""
        ending = self._call("show")["exit"]
        status = self.close(grace_ms=0)
        return status if ending else 0

    def _launch(self, **params: object) -> None:
        if self._engine:
            raise TrecError(BAD_INPUT, "usage", "The session has started already.", "Close it first, or use another.")
        self._engine = Engine(bool(self._options["display"]))
        try:
            self._session = self._engine.call("launch", {**self._options, **params})["session"]
        except BaseException:
            self._release()
            raise

    def _release(self) -> None:
        engine, self._engine = self._engine, None
        if engine:
            engine.stop()

    def _call(self, method: str, **params: object) -> Any:
        if not self._engine:
            raise TrecError(CANNOT_RUN, "no_session", "The session is not running.", "Call start or start_shell first.")
        params["session"] = self._session
        return self._engine.call(method, params)
