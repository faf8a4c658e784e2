# Written by scripts/build/20-sdk-blocking.ts from _async/commands.py. Do not edit.
"""Running lines in a shell or REPL, and reading what they print."""

from __future__ import annotations

from .._match import Text
from .._output import CommandOutput, read_output
from .._regex import translate
from .base import Base


def _source(pattern: Text | None) -> str | None:
    return None if pattern is None else translate(pattern, takes_cells=False).source


class Commands(Base):
    def exec(
        self, line: str, timeout_ms: int | None = None, *, prompt: Text | None = None, max_lines: int | None = None
    ) -> CommandOutput:
        """Types the line and Enter, and returns its output once the prompt is back.

        A command that fails, or is still running at the timeout, is not an error: see `exit` and `state`.

        Args:
            timeout_ms: By default the session's, or else 30000.
            prompt: A regular expression for the end of a prompt that is not recognized without it.
            max_lines: Return at most this many lines, the last ones.
        """
        __tracebackhide__ = True
        timeout_ms = self._timeout(timeout_ms)
        result = self._call("exec", line=line, prompt=_source(prompt), timeoutMs=timeout_ms, maxLines=max_lines)
        return read_output(result)

    def read(
        self, *, all: bool = False, tail: int | None = None, grep: Text | None = None, max_lines: int | None = None
    ) -> CommandOutput:
        """The output that no `exec` or `read` has returned yet. It does not wait.

        Args:
            all: Return all that the terminal holds, with prompts and commands.
            tail: Only the last lines, this many.
            grep: Only the lines that match this regular expression.
            max_lines: As `tail`, but the lines that are left out count in `omitted_lines`.
        """
        __tracebackhide__ = True
        return read_output(self._call("read", all=all, tail=tail, grep=_source(grep), maxLines=max_lines))
