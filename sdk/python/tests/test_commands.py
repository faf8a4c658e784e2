import asyncio
import re
import sys

from support import PATIENCE_MS, EngineTest

from trec import AsyncSession, CommandOutput


class CommandTest(EngineTest):
    def bash(self, **options):
        return self.run_command(["bash"], 10, 40, clean=True, **options)

    def test_gives_the_output_and_the_status(self):
        s = self.bash()
        self.assertEqual(s.exec("echo é; echo b; (exit 3)"), CommandOutput("é\nb\n", 3, "done"))
        self.assertEqual(s.exec("seq 50", max_lines=2), CommandOutput("49\n50\n", 0, "done", omitted_lines=48))
        self.assertEqual(s.exec("echo 'open").waits_for, "rest-of-line")
        ended = s.exec("'; exit 4")
        self.assertEqual((ended.exit, ended.state), (4, "ended"))

    def test_a_plain_shell_tells_no_status(self):
        self.assertEqual(self.bash(plain_shell=True).exec("echo a; false"), CommandOutput("a\n", None, "done"))

    def test_goes_on_with_a_command_that_outlasts_its_timeout(self):
        s = self.bash()
        s.wait_for_prompt()
        running = s.exec("read -s count; seq -f 'Line %g' $count", 10)
        self.assertEqual((running.exit, running.state), (None, "running"))
        with self.fails_with("wait_timed_out"):
            s.wait_for_prompt(10)
        s.send("text:12", "enter")
        s.wait_for_prompt()
        self.assertEqual(
            s.read(grep=r"(?i)\Aline (?P<n>1\d)\Z", tail=2), CommandOutput("Line 11\nLine 12\n", 0, "done")
        )
        self.assertEqual(s.read().output, "")
        self.assertIn("$ read -s count", s.read(all=True).output)
        self.assertEqual(s.read(all=True, grep=re.compile("^LINE 3$", re.IGNORECASE)).output, "Line 3\n")

    def test_runs_lines_in_a_repl(self):
        s = self.run_command([sys.executable, "-q"], 10, 40)
        self.assertEqual(s.exec("6 * 7"), CommandOutput("42\n", None, "done"))

    def test_takes_a_prompt_as_a_python_pattern(self):
        for prompt in [r"(?i)\A(?P<name>\w+) SAYS ", re.compile(r"says \Z"), "says"]:
            with self.subTest(prompt):
                s = self.run_script("for n in ann bo cy; do printf '%s says ' $n; read x; echo got $x; done")
                self.assertEqual([s.exec(word, prompt=prompt).output for word in "12"], ["got 1\n", "got 2\n"])

    def test_a_wait_after_enter_looks_at_the_answer(self):
        s = self.run_script("echo old; read x; echo first; seq 30; echo last; read x; echo new; exec cat")
        s.send("wait:old", "enter", "wait:last")
        self.assertLess(s.wait_for_text("first").y, 0)
        self.assertFalse(s.expect_text("first", 10))
        s.send("text:typed", "enter", "wait:new")
        for stale in ["last", "typed"]:
            with self.fails_with("wait_timed_out") as caught:
                s.wait_for_text(stale, 10)
            self.assertIn("only old text", caught.exception.message)
            self.assertEqual(s.wait_for_text(stale, 0, visible=True), s.wait_for_regex(stale, 0, visible=True))
            self.assertTrue(s.expect_text(stale, 0))
            s.assert_text(stale, timeout_ms=0)

    def test_asyncio_answers_a_question_while_exec_waits(self):
        async def main():
            async with AsyncSession(clean=True, timeout_ms=PATIENCE_MS) as s:
                await s.start(["bash"])
                running = asyncio.ensure_future(s.exec("echo $((6 * 7)); read -s x; echo got $x"))
                await s.send("wait:42", "text:yes", "enter")
                result = await running
                await s.wait_for_prompt()
                rest = await s.read()
                await s.exec("exit")
                return result, rest.output, [screen.rows async for screen in s.screens()]

        self.assertEqual(asyncio.run(main()), (CommandOutput("42\ngot yes\n", 0, "done"), "", [24]))
