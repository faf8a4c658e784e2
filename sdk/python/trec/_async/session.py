"""A session's start and end."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Mapping, Sequence

from .._async_engine import AsyncEngine
from .._errors import BAD_INPUT, CANNOT_RUN, TrecError
from .._status import Status, read_status, shell_status
from .._stored_screens import StoredScreens
from .base import AsyncState
from .region import AsyncRegion

_CLOSE_GRACE_MS = 2000


def _path(path: str | os.PathLike[str] | None) -> str | None:
    return None if path is None else os.fspath(path)


class AsyncSession(AsyncRegion):
    """A program in a terminal. One thread at a time may use it.

    Leaving its `async with` block closes it; an exception stops the program at once.

    Args:
        record_file: A .trec file to record to. It may replace a script's recording, but not one that a person made.
        force: Let `record_file` replace a file that trec would otherwise refuse to overwrite.
        keep_recording: Keep a recording in memory, with a marker for each step, for `save_recording`.
        display: Show the session on stdout as it runs.
        cwd: The folder to run in.
        env: Changes to the environment. None removes a variable.
        host: The terminal to answer as, such as "kitty".
        theme: A built-in theme's name, or a theme file's path.
        scrollback: The rows kept above the screen.
        clean: Give a shell a fixed prompt and no start-up files.
        plain_shell: Start bash, zsh or fish without the hooks that tell `exec` a command's status.
        lenient: For steps that come from a recording. Waits look at the screen as it stands. A mouse release or move,
            a resize or a Ctrl-D is skipped if the program has no more use for it.
        prompts: Variables that hold secrets, each with a part of its prompt. They must be set, are hidden from
            the program, and are typed only at that prompt.
        require_mouse: Raise where a mouse method would return False.
        timeout_ms: The timeout of each wait, assertion and `exec` that is not given one.
    """

    def __init__(
        self,
        record_file: str | os.PathLike[str] | None = None,
        *,
        force: bool = False,
        keep_recording: bool = False,
        display: bool = False,
        cwd: str | os.PathLike[str] | None = None,
        env: Mapping[str, str | None] | None = None,
        host: str | None = None,
        theme: str | os.PathLike[str] | None = None,
        scrollback: int | None = None,
        clean: bool = False,
        plain_shell: bool = False,
        lenient: bool = False,
        prompts: Mapping[str, str] | None = None,
        require_mouse: bool = False,
        timeout_ms: int | None = None,
    ) -> None:
        super().__init__(AsyncState(timeout_ms, require_mouse, StoredScreens()), {})
        self._options = {
            "record": _path(record_file),
            "force": force,
            "keepRecording": keep_recording,
            "display": display,
            "cwd": _path(cwd),
            "env": dict(env or {}),
            "host": host,
            "theme": _path(theme),
            "scrollback": scrollback,
            "clean": clean,
            "plainShell": plain_shell,
            "lenient": lenient,
            "prompts": dict(prompts or {}),
        }
        self._status = 0

    async def __aenter__(self) -> AsyncSession:
        return self

    async def __aexit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is None:
            await self.close()
        else:
            with contextlib.suppress(TrecError):  # It would hide the exception that ended the block.
                await self.close(grace_ms=0)

    async def start_shell(self, rows: int | None = None, cols: int | None = None) -> None:
        """Starts $SHELL, else /bin/sh. The default size is 24 rows of 80 columns."""
        await self._launch(command=[], userShell=True, rows=rows, cols=cols)

    async def start(
        self, command: Sequence[str | os.PathLike[str]], rows: int | None = None, cols: int | None = None
    ) -> None:
        """`command` is the program and its arguments. No shell reads them."""
        if isinstance(command, str):
            hint = 'Write start(["vim", "notes.txt"]).'
            raise TrecError(BAD_INPUT, "usage", "The command must be a list of words.", hint)
        await self._launch(command=[os.fspath(word) for word in command], rows=rows, cols=cols)

    async def status(self) -> Status:
        return read_status(await self._call("status"))

    async def close(self, grace_ms: int = _CLOSE_GRACE_MS) -> int:
        """Gives the program time to read its input and exit, then stops it and all that it started.

        Returns its status: 128 + N after signal N, and 0 if there was no program. Closing again returns the same.
        """
        try:
            if self._state.is_running:
                self._status = shell_status((await self._call("close", graceMs=grace_ms))["exit"])
        except BaseException:
            await self._release()
            raise
        self._state.is_running = False
        if not self._options["keepRecording"]:
            await self._release()
        return self._status

    async def stop(self) -> int:
        """Waits until the program is quiet, and closes. Returns its status if it had already exited, else 0."""
        ending = (await self._call("show"))["exit"]
        status = await self.close(grace_ms=0)
        return status if ending else 0

    async def save_recording(self, stem: str | os.PathLike[str], *, title: str | None = None) -> dict[str, str]:
        """Writes what `keep_recording` has kept as STEM.trec, and its player as STEM.html. Returns the paths by format.

        It works after `close` too.
        """
        state = self._state
        if not state.engine:
            raise TrecError(CANNOT_RUN, "no_session", "The session has kept no recording.", "Set keep_recording.")
        params = {"session": state.session, "out": os.path.abspath(stem), "title": title}
        return dict((await state.engine.call("saveRecording", params))["files"])

    async def _launch(self, **params: object) -> None:
        state = self._state
        if state.engine and (state.is_running or not state.session):
            raise TrecError(BAD_INPUT, "usage", "The session has started already.", "Close it first, or use another.")
        await self._release()
        state.engine = AsyncEngine(bool(self._options["display"]))
        try:
            state.session = (await state.engine.call("launch", {**self._options, **params}))["session"]
        except BaseException:
            await self._release()
            raise
        state.is_running = True

    async def _release(self) -> None:
        state = self._state
        engine, state.engine, state.session, state.is_running = state.engine, None, "", False
        if engine:
            await engine.stop()
