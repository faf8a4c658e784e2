"""What a command printed."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class CommandOutput:
    #: Without prompts and echo. Wrapped rows are joined, and a redrawn row is in its last state.
    output: str
    #: The command's status, or the program's once it has "ended". None if it runs on, or no shell has told it.
    exit: int | None
    #: "done": the program is at its prompt. "running": it is not. "ended": the program itself has exited.
    state: Literal["done", "running", "ended"]
    #: How many lines before `output` are left out, past `max_lines` or the scrollback.
    omitted_lines: int = 0
    #: What a command that is "running" waits for, if that is known.
    waits_for: Literal["input", "rest-of-line", "full-screen"] | None = None
    #: Text that was taken for a prompt although it had not been seen before, such as that of a nested shell.
    prompt: str | None = None
    #: How many of the last lines of a command were not typed, because the prompt for them did not come.
    untyped_lines: int = 0


def read_output(result: Any) -> CommandOutput:
    return CommandOutput(
        output=result["output"],
        exit=result["exit"],
        state=result["state"],
        omitted_lines=result["omittedLines"],
        waits_for=result.get("waitsFor"),
        prompt=result.get("prompt"),
        untyped_lines=result.get("untypedLines", 0),
    )
