"""Finds, starts, calls and stops the engine, which is the session's `trec driver` process.

Requests go over a socket, because shutdown() ends it even if a forked child holds a copy, and a send can avoid
SIGPIPE. Replies come over a pipe, because a caller blocked on the socket would wake whenever the engine read it.
"""

from __future__ import annotations

import contextlib
import fcntl
import json
import os
import socket
import subprocess
import sys
import weakref
from pathlib import Path
from typing import Any, BinaryIO, cast

from ._constants import PROTOCOL, RESET_TERMINAL
from ._errors import BAD_INPUT, CANNOT_RUN, ExpectationError, TrecError

#: The engine needs at most 4 s to stop a program.
_STOP_TIMEOUT_S = 10
_STDOUT = 1

_NO_SIGPIPE = getattr(socket, "MSG_NOSIGNAL", 0)

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode
_decode = json.JSONDecoder().raw_decode


def _command() -> list[str]:
    if chosen := os.environ.get("TREC_BIN"):
        return [chosen]
    here = Path(__file__).resolve().parent
    note = here / "engine-path"
    packaged = Path(os.fsdecode(note.read_bytes())) if note.exists() else here / "../../../dist/trec.cjs"
    return ["node", str(packaged)] if packaged.exists() else ["trec"]


def _spawn(channel: socket.socket, display: bool) -> subprocess.Popen[bytes]:
    command = [*_command(), "driver", "--grace-ms=0"]
    extra: list[int] = []
    try:
        if display:
            sys.stdout.flush()
            extra.append(fcntl.fcntl(_STDOUT, fcntl.F_DUPFD_CLOEXEC, 3))
            command.append(f"--display-fd={extra[0]}")
        # In its own process group, the engine survives a Ctrl-C that kills the caller, and then stops the program.
        return subprocess.Popen(
            command, stdin=channel.fileno(), stdout=subprocess.PIPE, bufsize=0, pass_fds=extra, start_new_session=True
        )
    except OSError as error:
        hint = "Put trec and Node.js 20.19 or later on PATH, or set TREC_BIN to the trec executable."
        raise TrecError(CANNOT_RUN, "no_engine", f"Cannot run {command[0]}: {error.strerror}.", hint) from None
    finally:
        for fd in extra:
            os.close(fd)


def _stop(process: subprocess.Popen[bytes], channel: socket.socket, display: bool, owner: int) -> None:
    """Ends the engine's input, which stops its program, and waits for it to exit."""
    with channel:
        # A forked child of the caller must not end its parent's session.
        if os.getpid() != owner:
            return
        with contextlib.suppress(OSError):  # The engine has exited already.
            channel.shutdown(socket.SHUT_WR)
    with process:
        try:
            process.communicate(timeout=_STOP_TIMEOUT_S)
        except subprocess.TimeoutExpired:
            process.kill()
    if process.returncode < 0 and display and os.isatty(_STDOUT):
        os.write(_STDOUT, RESET_TERMINAL.encode())


def result_of(reply: Any) -> Any:
    __tracebackhide__ = True
    if "result" in reply:
        return reply["result"]
    error = reply["error"]["data"]
    kind = ExpectationError if error["code"] == "expectation_failed" else TrecError
    raise kind(error["exitCode"], error["code"], error["message"], error["hint"], error.get("details"))


class Engine:
    def __init__(self, display: bool) -> None:
        self._channel, theirs = socket.socketpair()
        # The engine times out each wait itself, so socket.setdefaulttimeout() must not apply.
        self._channel.settimeout(None)
        with theirs, contextlib.ExitStack() as on_failure:
            on_failure.enter_context(self._channel)
            self._process = _spawn(theirs, display)
            on_failure.pop_all()
        self._replies = cast(BinaryIO, self._process.stdout)
        self._unsent = bytearray()
        self._unread = bytearray()
        self._last_id = 0
        #: Also runs when this object is garbage-collected, or the interpreter exits.
        self.stop = weakref.finalize(self, _stop, self._process, self._channel, display, os.getpid())
        self.request_fd = self._channel.fileno()
        self.reply_fd = self._replies.fileno()

    @property
    def blocking(self) -> Engine:
        """As on `AsyncEngine`."""
        return self

    def call(self, method: str, params: dict[str, Any]) -> Any:
        __tracebackhide__ = True
        call_id = self.queue(method, params)
        try:
            while not self.send():
                pass
            while True:
                for reply in self.receive():
                    # Any other reply is to an earlier call that was interrupted.
                    if reply["id"] in (call_id, None):
                        return result_of(reply)
        except TrecError:
            raise
        except BaseException:  # Such as Ctrl-C.
            self.cancel(call_id)
            raise

    def queue(self, method: str, params: dict[str, Any]) -> int:
        """Adds a request to those that `send` writes, and returns its id. Parameters that are None are left out."""
        self._last_id += 1
        given = {name: value for name, value in params.items() if value is not None}
        head = f'{{"jsonrpc":"2.0","protocol":{PROTOCOL},"id":{self._last_id},"method":"{method}","params":'
        try:
            self._unsent += f"{head}{_encode(given)}}}\n".encode()
        except UnicodeEncodeError:
            hint = "To type other bytes, use send_bytes."
            raise TrecError(BAD_INPUT, "bad_text", "A string is not valid Unicode.", hint) from None
        return self._last_id

    def cancel(self, call_id: int) -> None:
        """Ends a call in the engine, so that it waits no longer and sends no more steps. It does not block."""
        self.queue("cancel", {"id": call_id})
        with contextlib.suppress(TrecError):  # The engine has exited, which ended the call too.
            self.send(socket.MSG_DONTWAIT)

    def send(self, flags: int = 0) -> bool:
        """Writes some of the queued requests, and returns whether that was all."""
        try:
            del self._unsent[: self._channel.send(self._unsent, flags | _NO_SIGPIPE)]
        except BlockingIOError:
            pass
        except OSError as error:
            if self.stop.alive and not isinstance(error, ConnectionError):
                raise
            raise self.died() from None
        return not self._unsent

    def receive(self) -> list[Any]:
        """Reads once, and returns the replies that are now complete."""
        try:
            chunk = self._replies.read(65536)
            if not chunk:
                raise EOFError
            self._unread += chunk
            if b"\n" not in chunk:
                return []
            *lines, self._unread = self._unread.split(b"\n")
            return [_decode(line.decode(errors="replace"))[0] for line in lines]
        except (EOFError, ValueError):
            raise self.died() from None

    def died(self) -> TrecError:
        """Cleans up after an engine that has gone, and returns the error to raise."""
        self.stop()
        status = self._process.wait()
        how = f"was ended by signal {-status}" if status < 0 else f"exited with code {status}"
        hint = "Anything that it printed on stderr may say why. Close the session and start another."
        return TrecError(CANNOT_RUN, "engine_died", f"The trec engine {how}.", hint)
