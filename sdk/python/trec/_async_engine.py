"""Calls the engine from asyncio, any number of calls at a time.

An event loop watches the engine only while calls are pending. So a session can be used from one loop after another,
as by two `asyncio.run` calls, and a pytest fixture can save and close it with no loop at all.
"""

from __future__ import annotations

import asyncio
import socket
from typing import Any

from ._engine import Engine, result_of
from ._errors import BAD_INPUT, CANNOT_RUN, TrecError


class AsyncEngine:
    def __init__(self, display: bool) -> None:
        self.blocking = Engine(display)
        self._pending: dict[int, asyncio.Future[Any]] = {}
        #: The loop that watches the engine.
        self._loop: asyncio.AbstractEventLoop | None = None

    async def call(self, method: str, params: dict[str, Any]) -> Any:
        __tracebackhide__ = True
        loop = asyncio.get_running_loop()
        if self._loop not in (None, loop):
            message = "The session has calls pending in another event loop."
            raise TrecError(BAD_INPUT, "usage", message, "Use it from one loop at a time.")
        if not self.blocking.stop.alive:  # Its files are closed, so no loop can watch them.
            raise self.blocking.died()
        call_id = self.blocking.queue(method, params)
        reply = self._pending[call_id] = loop.create_future()
        if not self._loop:
            self._loop = loop
            loop.add_reader(self.blocking.reply_fd, self._receive)
        try:
            self._send(loop)
            return result_of(await reply)
        except asyncio.CancelledError:
            self.blocking.cancel(call_id)
            raise
        finally:
            del self._pending[call_id]
            if not self._pending:
                self._stop_watching()

    async def stop(self) -> None:
        self._fail_all(TrecError(CANNOT_RUN, "session_closed", "The session was closed.", "Start the program again."))
        await asyncio.to_thread(self.blocking.stop)

    def _send(self, loop: asyncio.AbstractEventLoop) -> None:
        try:
            is_all_sent = self.blocking.send(socket.MSG_DONTWAIT)
        except TrecError as error:
            return self._fail_all(error)
        if is_all_sent:
            loop.remove_writer(self.blocking.request_fd)
        else:
            loop.add_writer(self.blocking.request_fd, self._send, loop)

    def _receive(self) -> None:
        try:
            replies = self.blocking.receive()
        except TrecError as error:
            return self._fail_all(error)
        for reply in replies:
            # An error with no id is about a request that the engine could not read, which may be any of them.
            for call_id in self._pending if reply["id"] is None else [reply["id"]]:
                waiting = self._pending.get(call_id)
                if waiting and not waiting.done():
                    waiting.set_result(reply)

    def _fail_all(self, error: TrecError) -> None:
        self._stop_watching()
        for waiting in self._pending.values():
            if not waiting.done():
                waiting.set_exception(error)

    def _stop_watching(self) -> None:
        loop, self._loop = self._loop, None
        if loop:
            loop.remove_reader(self.blocking.reply_fd)
            loop.remove_writer(self.blocking.request_fd)
