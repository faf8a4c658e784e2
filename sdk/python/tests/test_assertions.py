import os
import re
from pathlib import Path

from support import EngineTest

from trec import ExpectationError, Highlight

PANES = "┌Files─┐┌Log───┐\n│a.txt ││\033[31ma.txt\033[0m │\n│b.txt ││ok 12 │\n└──────┘└──────┘\n"


class AssertionTest(EngineTest):
    def failure(self, assertion, *args, **options):
        with self.assertRaises(ExpectationError) as caught:
            assertion(*args, timeout_ms=10, **options)
        self.assertIsInstance(caught.exception, AssertionError)
        return str(caught.exception)

    def test_retries_until_each_holds(self):
        s = self.run_script(r"stty -echo; printf Save; read a; printf '\r\033[1;31mSave\033[3;5H'; read a; exit 3")
        s.assert_text(re.compile("(?i)save"))
        s.assert_style("Save", bold=True, negate=True)
        s.send_key("enter")
        s.assert_style("Save", bold=True, foreground="red", underline=False, link=False)
        s.assert_style(s.find_text("ave"), foreground=1)
        s.assert_cursor(4, 2, visible=True)
        s.assert_text("Quit", negate=True)
        s.send_key("enter")
        s.assert_exit(3)

    def test_says_what_it_saw(self):
        s = self.run_script(r"printf '\033[32mok'; cat")
        s.assert_text("ok")
        self.assertEqual(
            self.failure(s.assert_style, "ok", foreground="red"),
            """Expected "ok" to have the style { foreground: 'red' }.\nIt is green. Waited 10 ms.\n│ ok""",
        )
        self.assertIn("It is at 2,0.", self.failure(s.assert_cursor, y=1))
        self.assertIn("It is still running.", self.failure(s.assert_exit, 0, negate=True))
        self.assertIn(r"not to show /\w+/.", self.failure(s.assert_text, r"\w+", regex=True, negate=True))
        for misuse in (s.assert_cursor, lambda: s.assert_style("ok", foreground="rde"), s.assert_screen):
            with self.fails_with("usage"):
                misuse()

    def test_stores_and_compares_a_screen(self):
        path, masks = self.folder / "screens" / "list.txt", [re.compile(r"\d+ms")]

        def showing(color, took):
            s = self.run_script(rf"printf '\033[{color}mPASS\033[0m in {took}ms'")
            s.wait_for_exit()
            return s

        os.environ["CI"] = "1"
        self.assertIn("There is no snapshot", self.failure(showing(32, 5).assert_screen, path))
        del os.environ["CI"]
        showing(32, 5).assert_screen(path, masks=masks, ignore_cursor=True)
        self.assertEqual(path.read_text("utf8"), "200x10\n|PASS in {{masked}}\n aaaa    ??????????\n\na  green\n")
        showing(32, 1234).assert_screen(path, masks=masks, ignore_cursor=True)
        red = showing(31, 5)
        self.assertIn("- a  green\n+ a  red", self.failure(red.assert_screen, path, masks=masks, ignore_cursor=True))
        red.assert_screen(path, negate=True)
        red.assert_screen(path, update=True)
        self.assertIn("a  red", path.read_text("utf8"))

    def test_regions_have_the_sessions_methods(self):
        s = self.run_script(
            r"""printf '\033[?1000h\033[?1006h%s' "$PANES"; stty raw -echo; printf go; cat -v""", env={"PANES": PANES}
        )
        files, log = s.pane("Files"), s.pane("Log")
        self.assertEqual((log.wait_for_text("a.txt"), files.find_all_text("txt")), ((9, 1), [(3, 1), (3, 2)]))
        s.wait_for_text("go")
        self.assertEqual(files.snapshot_text(), "a.txt\nb.txt\n")
        self.assertEqual((log.snapshot().cols, log.snapshot().text), (6, "a.txt\nok 12\n"))
        self.assertEqual(s.within(0, 2, 16, 1).pane("Log").snapshot_text(), "ok 12\n")
        self.assertFalse(files.expect_text("ok", 10))
        log.assert_style("a.txt", foreground="red")
        log.assert_style((9, 1), foreground="red")
        files.assert_style("a.txt", foreground="red", negate=True)
        self.assertIn('Expected the pane "Files" to show "ok".', self.failure(files.assert_text, "ok"))
        self.assertIn('No pane has the title "Flies"', self.failure(s.pane("Flies").assert_text, "ok", negate=True))
        files.assert_screen(self.folder / "files.txt", update=True)
        self.assertEqual((self.folder / "files.txt").read_text("utf8"), "6x2, cursor hidden\n|a.txt\n|b.txt\n")
        self.assertTrue(log.click_text("a.txt") and s.click_text("txt", nth=2))
        s.wait_for_text("^[[<0;12;2M^[[<0;12;2m^[[<0;5;3M")

    def test_follows_a_pane_that_comes_and_goes(self):
        script = r"""stty -echo; echo ready; read a; printf '%s' "$PANES"; read a; printf '\033[H\033[2J'; cat"""
        s = self.run_script(script, env={"PANES": PANES})
        s.wait_for_text("ready")
        self.assertEqual(list(s.pane("Log").screens(10)), [])
        s.send_key("enter")
        self.assertEqual(s.wait_for_pane("Log").find_text("ok"), (9, 3))
        s.assert_style("a.txt", nth=1, foreground="red")
        s.assert_style("a.txt", nth=0, foreground="red", negate=True)
        s.assert_text("a.txt", nth=2, negate=True)
        s.send_key("enter")
        s.wait_for_pane_gone("Log")
        self.assertIsNone(s.find_text("Log"))

    def test_yields_screens_until_the_program_ends(self):
        s = self.run_script(r"stty -echo; echo one; read a; printf '\033]2;Last\007\033[7mtwo\033[0m'; exit 3")
        self.assertEqual((s.status().exit, s.status().cols, s.status().command[0]), (None, 200, "sh"))
        next(screen for screen in s.screens() if screen.text == "one\n")
        s.send_key("enter")
        self.assertEqual(list(s.screens())[-1].text, "one\ntwo\n")
        self.assertEqual(s.marks(), [Highlight(0, 1, "two", 3, "inverse", None)])
        status = s.status()
        self.assertEqual((status.exit, status.title, status.cursor), (3, "Last", (3, 1)))

    def test_waits_for_the_first_of_several_texts(self):
        s = self.run_script("echo took 12 s, then 34 s; cat")
        match = s.wait_for_text(["failed", re.compile(r"(\d+) (?P<unit>s)")])
        self.assertEqual((match, match.which, match.text, match.width), ((5, 0), 1, "12 s", 4))
        self.assertEqual((match.groups(), match.group("unit")), (("12", "s"), "s"))
        self.assertRaises(IndexError, match.group, 3)
        self.assertEqual((s.wait_for_regex(r"\d+", nth=1).text, s.find_text("s", nth=2)), ("34", None))

    def test_saves_a_kept_recording_after_close(self):
        s = self.run_script("cat", keep_recording=True)
        s.send_text("typed")
        s.close(0)
        with self.fails_with("no_session"):
            s.send_text("more")
        self.assertIn("text:typed", Path(s.save_recording(self.folder / "run")["html"]).read_text("utf8"))
