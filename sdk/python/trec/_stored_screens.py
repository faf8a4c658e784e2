"""Where screen snapshots are stored, and when they are taken anew. The engine compares them."""

from __future__ import annotations

import hashlib
import os
import re
from dataclasses import dataclass
from pathlib import Path

from ._errors import BAD_INPUT, TrecError


def file_name(name: str) -> str:
    """A name that is safe on every file system. If more than spaces had to change, a hash keeps names distinct."""
    safe = re.sub(r"[^\w.]+", "-", name, flags=re.ASCII).strip("-.")[:100]
    if safe and safe == name.replace(" ", "-"):
        return safe
    return f"{safe}-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:6]}"


@dataclass
class StoredScreens:
    """The snapshots of one run of a test. Outside pytest there is no folder, and each snapshot is given by its path."""

    folder: Path | None = None
    test_name: str = ""
    updates_all: bool = False
    unnamed_count: int = 0

    def path_of(self, name: str | os.PathLike[str] | None) -> Path:
        if isinstance(name, os.PathLike):
            return Path(name)
        if not self.folder:
            hint = "Use the trec_session fixture, or give the snapshot's file as a pathlib.Path."
            raise TrecError(BAD_INPUT, "usage", "This session belongs to no test, so it has no snapshot folder.", hint)
        if name is not None:
            return self.folder / f"{file_name(name)}.txt"
        self.unnamed_count += 1
        number = f".{self.unnamed_count}" if self.unnamed_count > 1 else ""
        return self.folder / f"{file_name(self.test_name)}{number}.txt"

    def params_for(self, path: Path, update: bool) -> dict[str, str | None]:
        """For the engine's `matchScreen`. In CI a snapshot that is missing is a failure, as it is in vitest."""
        is_ci = os.environ.get("CI", "") not in ("", "0", "false")
        return {
            "name": shown_path(path),
            "stored": path.read_text("utf8") if path.exists() else None,
            "update": "all" if update or self.updates_all else "none" if is_ci else "new",
            "howToUpdate": "run pytest with --trec-update" if self.folder else "pass update=True",
        }


def store(path: Path, text: str) -> None:
    """Replaces the file whole, since another pytest-xdist worker may be reading it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    draft.write_text(text, "utf8")
    draft.replace(path)


def shown_path(path: Path) -> str:
    near = os.path.relpath(path)
    return os.path.abspath(path) if near.startswith("..") else near
