"""Fixtures for pytest: sessions that close with their test, and save their screens and recordings if it fails."""

from __future__ import annotations

import os
from collections.abc import Callable, Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from . import Session
from ._attempt import AnySession, Attempt
from ._stored_screens import StoredScreens, file_name

if TYPE_CHECKING:
    from . import AsyncSession

_ATTEMPT = pytest.StashKey[Attempt]()


def pytest_addoption(parser: pytest.Parser) -> None:
    help_text = "Replace each stored screen of assert_screen with the one that shows now."
    parser.getgroup("trec").addoption("--trec-update", action="store_true", help=help_text)


@pytest.fixture
def _trec_adopt(request: pytest.FixtureRequest) -> Iterator[Callable[[AnySession], None]]:
    """Gives the function that makes a session the test's own."""
    item = request.node
    file, _, title = item.nodeid.partition("::")
    name = title.replace("::", ".")
    given_root = os.environ.get("TREC_ARTIFACTS_DIR") or "trec-artifacts"
    root = Path(os.path.normpath(item.config.invocation_params.dir / given_root))
    folder = root.joinpath(*map(file_name, [*file.split("/"), name]))
    attempt = item.stash[_ATTEMPT] = Attempt(root, folder, title, item.stash.get(_ATTEMPT, None))
    screens_folder = item.path.parent / "__screens__" / item.path.name
    screens = StoredScreens(screens_folder, name, request.config.getoption("trec_update"))

    def adopt(session: AnySession) -> None:
        session._state.screens = screens
        attempt.sessions.append(session)

    yield adopt
    attempt.close_sessions()


def _maker(kind: Callable[..., Any], adopt: Callable[[AnySession], None]) -> Callable[..., Any]:
    def make(*args: Any, keep_recording: bool = True, **kwargs: Any) -> Any:
        session = kind(*args, keep_recording=keep_recording, **kwargs)
        adopt(session)
        return session

    return make


@pytest.fixture
def trec_sessions(_trec_adopt: Callable[[AnySession], None]) -> Callable[..., Session]:
    """Makes sessions, from the arguments of `trec.Session`. Each is closed when the test ends."""
    return _maker(Session, _trec_adopt)


@pytest.fixture
def trec_session(trec_sessions: Callable[..., Session]) -> Session:
    """A session that is yet to be started. It is closed when the test ends."""
    return trec_sessions()


@pytest.fixture
def trec_async_sessions(_trec_adopt: Callable[[AnySession], None]) -> Callable[..., AsyncSession]:
    """As `trec_sessions`, for asyncio. The sessions work in whichever event loop the test runs."""
    from . import AsyncSession

    return _maker(AsyncSession, _trec_adopt)


@pytest.fixture
def trec_async_session(trec_async_sessions: Callable[..., AsyncSession]) -> AsyncSession:
    """As `trec_session`, for asyncio."""
    return trec_async_sessions()


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    report: pytest.TestReport = (yield).get_result()
    attempt = item.stash.get(_ATTEMPT, None)
    if attempt and report.failed:
        for heading, text in attempt.report_failure():
            # A section of the traceback also goes into --junitxml. A failure with no traceback has no such sections.
            if add_section := getattr(report.longrepr, "addsection", None):
                add_section(heading, text)
            else:
                report.sections.append((heading, text))
    if attempt and report.when == "teardown":
        attempt.finish()
