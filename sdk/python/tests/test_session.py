"""Runs the package against the real engine: `python3 -m unittest discover -s tests`, from the folder above."""

import gc
import os
import signal
import socket
import warnings
from pathlib import Path

from support import PATIENCE_MS, EngineTest

from trec import Attributes, Key, MouseButton, ScrollDirection, Session, TrecError


class SessionTest(EngineTest):
    def test_types_into_a_shell(self):
        env = {"GREETING": 'say "é"', "HOME": None}
        with Session(self.folder / "run.trec", cwd="/", env=env, clean=True, timeout_ms=PATIENCE_MS) as s:
            s.start_shell(12, 70)
            s.send_text("""printf '%s|' "$GREETING" "$HOME" "$PWD" "$(stty size)" """)
            s.send_key(Key.ENTER)
            self.assertEqual(s.wait_for_text('say "é"||/|12 70|'), (0, 1))
            s.resize(20, 90)
            s.mark("resized")
            s.sleep_ms(1)
            s.send("text:stty size", Key.ENTER, "wait:20 90", "text:exit 7", "enter")
            self.assertEqual(s.close(PATIENCE_MS), 7)
        self.assertEqual(s.close(), 7)
        self.assertIn(b"resized", (self.folder / "run.trec").read_bytes())

    def test_sends_every_kind_of_input(self):
        s = self.run_script(r"printf '\033[?2004h\033[?1003h\033[?1006h'; stty raw -echo; printf ready; cat -v")
        s.wait_for_text("ready")
        s.send_key(Key.CTRL_A)
        s.send_key("ctrl-up")
        s.paste("p")
        s.send_bytes(b"\0\xff")
        s.wait_for_text("^A^[[1;5A^[[200~p^[[201~^@M-^?")
        self.assertTrue(s.click_at(3, 4, MouseButton.RIGHT) and s.click_text("ready"))
        s.wait_for_text("^[[<2;4;5M^[[<2;4;5m^[[<0;3;1M^[[<0;3;1m")
        self.assertTrue(s.mouse_down(0, 1) and s.mouse_move(1, 1) and s.mouse_up(1, 1))
        s.wait_for_text("^[[<0;1;2M^[[<32;2;2M^[[<0;2;2m")
        self.assertTrue(s.drag(5, 6, 6, 7) and s.mouse_scroll(1, 2, ScrollDirection.DOWN, 2))
        s.wait_for_text("^[[<0;6;7M^[[<32;7;8M^[[<0;7;8m^[[<65;2;3M^[[<65;2;3M")
        self.assertEqual(s.close(0), 128 + signal.SIGHUP)

    def test_replaces_others_files_only_by_force(self):
        notes = self.folder / "notes.txt"
        notes.write_text("mine")
        with self.assertRaisesRegex(TrecError, "is not a recording"):
            self.run_script("cat", record_file=notes)
        with self.assertRaisesRegex(TrecError, "does not look like part of an earlier capture"):
            self.run_script("cat").save_snapshot(self.folder / "notes")
        self.assertEqual(notes.read_text(), "mine")
        self.run_script("cat", record_file=notes, force=True).stop()
        self.assertEqual(notes.read_bytes()[1:5], b"TREC")
        s = self.run_script("echo new")
        s.wait_for_text("new")
        s.save_snapshot(self.folder / "notes", force=True)
        self.assertEqual(notes.read_text(), "new\n")

    def test_reads_the_screen(self):
        s = self.run_script(r"printf '\033[1;4:3;38;2;1;2;3m漢\033[0m a a\n\033[7mb\033[0m a'; cat")
        s.wait_for_text("b a")
        self.assertEqual((s.find_text("a"), s.find_text("none"), s.find_text("^b", regex=True)), ((3, 0), None, (0, 1)))
        self.assertEqual(s.find_all_text("a"), [(3, 0), (5, 0), (2, 1)])
        self.assertEqual(s.snapshot_text(), "漢 a a\nb a\n")
        self.assertEqual(Path(s.save_snapshot(self.folder / "shot.txt")["txt"]).read_text("utf8"), "漢 a a\nb a\n")
        screen = s.snapshot()
        self.assertEqual(s.stop(), 0)
        self.assertEqual((screen.rows, screen.cols, screen.cursor.x, screen.cursor.y), (10, 200, 3, 1))
        self.assertEqual(
            [(c.text, c.width) for c in (screen.cell(x, 0) for x in range(3))], [("漢", 2), ("", 0), (" ", 1)]
        )
        self.assertEqual(screen.cell(0, 0).foreground, (1, 2, 3))
        self.assertEqual(screen.cell(0, 0).attributes, Attributes(bold=True, underline="curly"))
        self.assertEqual(screen.cell(0, 1).background, (0xC9, 0xD1, 0xD9))

    def test_waits_in_both_forms(self):
        s = self.run_script(r"stty -echo; echo one 12; read x; printf '\033[H\033[2Jtwo'; read x; kill -TERM $$")
        s.wait_for_regex(r"one \d+")
        s.wait_for_idle()
        self.assertEqual((s.expect_text("one", 0), s.expect_text("two", 10)), (True, False))
        with self.fails_with("wait_timed_out") as caught:
            s.wait_for_text("two", 10)
        self.assertEqual((caught.exception.screen, caught.exception.exit_code), (["one 12"], 1))
        self.assertRegex(str(caught.exception), '^"two" did not appear within 10 ms.\n.+\n│ one 12$')
        with self.assertRaises(TrecError):
            s.expect_text("(", regex=True)
        s.send_key(Key.ENTER)
        s.wait_for_change()
        s.wait_for_gone("one")
        s.send_key(Key.ENTER)
        self.assertEqual(s.wait_for_exit(), 128 + signal.SIGTERM)
        self.assertFalse(s.expect_text("three"))

    def test_a_mouse_that_is_off(self):
        s = self.run_script("echo ready; cat")
        s.timeout_ms = 10
        self.assertFalse(s.click_at(1, 1))
        s.require_mouse = True
        with self.fails_with("mouse_off"):
            s.click_at(1, 1)

    def test_takes_a_secret_at_the_call(self):
        os.environ["WORD"] = "old"
        s = self.run_script("stty -echo; echo ready; read a; echo ${#a} long")
        s.wait_for_text("ready")
        del os.environ["WORD"]
        with self.fails_with("missing_secret"):
            s.send_secret("WORD")
        os.environ["WORD"] = "a-newer-one"
        s.send("secret:WORD", "enter", "wait:11 long")

    def test_refuses_misuse(self):
        s = Session()
        with self.fails_with("no_session"):
            s.send_text("x")
        with self.fails_with("usage"):
            s.start("ls -l")
        with self.assertRaisesRegex(TrecError, "no-such-program"):
            s.start(["no-such-program"])
        s = self.run_script("echo ready; cat")
        with self.fails_with("usage"):
            s.start_shell()
        with self.fails_with("bad_step"):
            s.send_key("entre")
        with self.fails_with("bad_text"):
            s.send_text("\udcff")

    def test_an_exception_stops_the_program(self):
        with self.assertRaises(ZeroDivisionError), Session(timeout_ms=PATIENCE_MS) as s:
            s.start(["sh", "-c", "trap '' HUP; echo $$; cat; sleep 600"])
            pid = self.pid_shown(s)
            raise ZeroDivisionError
        self.assertRaises(ProcessLookupError, os.kill, pid, 0)

    def test_a_forgotten_session_ends_but_not_with_a_fork(self):
        s = Session(timeout_ms=PATIENCE_MS)
        s.start(["sh", "-c", "echo $$; cat"])
        if (child := os.fork()) == 0:
            warnings.simplefilter("ignore", ResourceWarning)
            del s
            gc.collect()
            os._exit(0)
        os.waitpid(child, 0)
        pid = self.pid_shown(s)
        del s
        gc.collect()
        self.assertRaises(ProcessLookupError, os.kill, pid, 0)

    def test_goes_on_after_an_interrupted_call(self):
        socket.setdefaulttimeout(0.001)
        self.addCleanup(socket.setdefaulttimeout, None)
        self.addCleanup(signal.signal, signal.SIGALRM, signal.signal(signal.SIGALRM, signal.default_int_handler))
        s = self.run_script("echo ready; cat")
        with self.assertRaises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.05)
            s.send("wait:late", "text:never")
        s.send("text:late", "wait:late")
        self.assertEqual(s.snapshot_text(), "ready\nlate\n")

    def test_survives_its_engine(self):
        self.addCleanup(signal.signal, signal.SIGPIPE, signal.signal(signal.SIGPIPE, signal.SIG_DFL))
        s = Session()
        s.start(["sh", "-c", "read x; kill -KILL $PPID; cat"])
        for call in (lambda: s.send("enter", "sleep:600000"), s.snapshot, s.close):
            with self.fails_with("engine_died") as caught:
                call()
            self.assertEqual(caught.exception.message, "The trec engine was ended by signal 9.")
        os.environ["TREC_BIN"] = "false"
        with self.fails_with("engine_died"):
            Session(env={"LARGE": "x" * 2**22}).start_shell()
        os.environ["TREC_BIN"] = "/no/such/trec"
        with self.fails_with("no_engine"):
            s.start_shell()
