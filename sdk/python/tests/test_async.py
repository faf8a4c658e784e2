import asyncio
import inspect
import os
import subprocess
import sys

from support import PATIENCE_MS, EngineTest

from trec import AsyncSession, Session


async def started(script):
    s = AsyncSession(timeout_ms=PATIENCE_MS)
    await s.start(["sh", "-c", script])
    return s


class AsyncTest(EngineTest):
    def test_has_the_methods_of_session(self):
        def public(kind):
            methods = inspect.getmembers(kind, inspect.isfunction)
            return {name: list(inspect.signature(each).parameters) for name, each in methods if name[0] != "_"}

        self.assertEqual(public(AsyncSession), public(Session))

    def test_asyncio_is_imported_only_for_it(self):
        code = "import sys, trec; sys.exit('asyncio' in sys.modules)"
        self.assertEqual(subprocess.run([sys.executable, "-B", "-c", code], check=False).returncode, 0)

    def test_runs_many_sessions_and_calls_at_once(self):
        async def one(number):
            # Each program goes on only when all have started.
            script = (
                f"cd {self.folder}; touch {number}; until [ $(ls | wc -l) = 6 ]; do sleep 0.05; done; read a; echo $a$a"
            )
            async with await started(script) as s:
                match, _ = await asyncio.gather(s.wait_for_regex(r"\d\d"), s.send(f"text:{number}", "enter"))
                return match.text, await s.wait_for_exit()

        async def main():
            return await asyncio.gather(*map(one, range(6)))

        self.assertEqual(asyncio.run(main()), [(f"{number}{number}", 0) for number in range(6)])

    def test_cancelling_ends_the_call_in_the_engine(self):
        async def main():
            async with await started("echo ready; exec cat") as s:
                sending = asyncio.ensure_future(s.send("text:1", "wait:go", "text:late"))
                await s.wait_for_text("1")
                sending.cancel()
                with self.assertRaises(asyncio.CancelledError):
                    await sending
                await s.send("text:go", "wait:go")
                text = await s.snapshot_text()
                await s.close(0)
                return text

        self.assertEqual(asyncio.run(main()), "ready\n1go\n")

    def test_a_cancelled_block_stops_its_program(self):
        async def main():
            s = await started("echo $$; exec cat")
            pid = int((await s.wait_for_regex(r"\d+")).text)

            async def block():
                async with s:
                    await s.wait_for_text("never")

            with self.assertRaises(asyncio.TimeoutError):
                await asyncio.wait_for(block(), 0.05)
            return pid

        self.assertRaises(ProcessLookupError, os.kill, asyncio.run(main()), 0)

    def test_sends_more_than_a_socket_holds_from_a_later_loop(self):
        s = asyncio.run(started("stty raw -echo; echo ready; head -c 1000000 | wc -c"))

        async def main():
            await s.wait_for_text("ready")
            await asyncio.gather(s.send_text("x" * 1_000_000), s.wait_for_text("1000000"))
            return await s.close()

        self.assertEqual(asyncio.run(main()), 0)

    def test_every_pending_call_fails_with_the_engine(self):
        async def main():
            s = await started("read x; kill -KILL $PPID; cat")
            calls = [s.wait_for_text("never"), s.send("enter", "sleep:600000")]
            return [
                *await asyncio.gather(*calls, return_exceptions=True),
                *await asyncio.gather(s.close(), return_exceptions=True),
            ]

        self.assertEqual([error.code for error in asyncio.run(main())], ["engine_died"] * 3)
