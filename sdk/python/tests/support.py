"""What the tests share."""

import contextlib
import os
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from trec import Session, TrecError

PATIENCE_MS = 20_000


class EngineTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()
        environment = mock.patch.dict(os.environ, SHELL="/bin/sh")
        environment.start()
        self.addCleanup(environment.stop)

    def run_script(self, script, **options):
        return self.run_command(["sh", "-c", script], 10, 200, **options)

    def run_command(self, command, rows, cols, **options):
        s = Session(timeout_ms=PATIENCE_MS, **options)
        self.addCleanup(s.close, grace_ms=0)
        s.start(command, rows, cols)
        return s

    @contextlib.contextmanager
    def fails_with(self, code):
        with self.assertRaises(TrecError) as caught:
            yield caught
        self.assertEqual(caught.exception.code, code)

    def pid_shown(self, s):
        s.wait_for_regex(r"^\d+$")
        return int(s.snapshot_text(deadline_ms=0))
