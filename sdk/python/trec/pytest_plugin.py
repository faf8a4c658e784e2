"""Fixtures for pytest: sessions that close with their test, and save their screens if it fails."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pytest

from . import Session, TrecError

_SESSIONS = pytest.StashKey[list[Session]]()


@pytest.fixture
def trec_sessions(request: pytest.FixtureRequest) -> Iterator[Callable[..., Session]]:
    """Makes sessions, from the arguments of `trec.Session`. Each is closed when the test ends."""
    sessions: list[Session] = request.node.stash.setdefault(_SESSIONS, [])
    with ExitStack() as stack:

        def make(*args: Any, **kwargs: Any) -> Session:
            session = Session(*args, **kwargs)
            sessions.append(session)
            stack.callback(session.close, grace_ms=0)
            return session

        yield make
    sessions.clear()


@pytest.fixture
def trec_session(trec_sessions: Callable[..., Session]) -> Session:
    """A session that is yet to be started. It is closed when the test ends."""
    return trec_sessions()


def _folder_name(name: str) -> str:
    """A name that is safe on every file system. If it had to change, a hash keeps names distinct."""
    safe = re.sub(r"[^\w.]+", "-", name, flags=re.ASCII).strip("-.")[:100]
    return safe if safe == name else f"{safe}-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:6]}"


def _evidence(session: Session, stem: Path) -> str | None:
    """The screen, and where it is saved. None for a session that is not running."""
    try:
        rows = session.snapshot_text(deadline_ms=0).splitlines()
    except TrecError:
        return None
    screen = [f"│ {row}".rstrip() for row in rows] or ["The screen is blank."]
    try:
        session.save_snapshot(stem, deadline_ms=0)
    except TrecError as error:
        return "\n".join([*screen, f"The screen could not be saved. {error.message}"])
    return "\n".join([*screen, f"The screen is saved as {stem}.{{png,svg,json,txt,ansi}}"])


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    report: pytest.TestReport = (yield).get_result()
    if not report.failed:
        return
    root = item.config.invocation_params.dir / (os.environ.get("TREC_ARTIFACTS_DIR") or "trec-artifacts")
    file, _, name = item.nodeid.partition("::")
    folder = root.joinpath(*map(_folder_name, [*file.split("/"), name.replace("::", ".")]))
    sessions: list[Session] = item.stash.get(_SESSIONS, [])
    for number, session in enumerate(sessions, 1):
        evidence = _evidence(session, folder / ("screen" if number == 1 else f"screen-{number}"))
        if evidence:
            report.sections.append((f"trec session {number}", evidence))
