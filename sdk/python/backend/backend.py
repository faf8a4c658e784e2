"""Builds the wheel (PEP 517), with nothing but the standard library.

The wheel stores the path of its npm package's `trec` executable, so an installed copy needs no `trec` on PATH.
"""

from __future__ import annotations

import base64
import hashlib
import io
import json
import tarfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = ROOT.parent.parent
WHEEL = b"Wheel-Version: 1.0\nGenerator: trec\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
# The entry point is named after its module, so that pytest loads it once even with `-p trec.pytest_plugin`.
ENTRY_POINTS = b"[pytest11]\ntrec.pytest_plugin = trec.pytest_plugin\n"


def _version() -> str:
    """The npm package's version. A source archive has it in PKG-INFO. Outside the package it is 0."""
    if (ROOT / "PKG-INFO").exists():
        return (ROOT / "PKG-INFO").read_text().split("\nVersion: ")[1].split()[0]
    manifest = PACKAGE / "package.json"
    fields = json.loads(manifest.read_bytes()) if manifest.exists() else {}
    return str(fields["version"]) if fields.get("name") == "trec" else "0"


def _metadata() -> bytes:
    return (
        f"Metadata-Version: 2.1\nName: trec\nVersion: {_version()}\n"
        "Summary: Drive and read terminal programs.\nLicense: Apache-2.0\nRequires-Python: >=3.9\n"
    ).encode()


def _read(*patterns: str) -> dict[str, bytes]:
    paths = sorted(path for pattern in patterns for path in ROOT.glob(pattern))
    return {path.relative_to(ROOT).as_posix(): path.read_bytes() for path in paths}


def _write_wheel(directory: str, files: dict[str, bytes]) -> str:
    stem = f"trec-{_version()}"
    about = {"METADATA": _metadata(), "WHEEL": WHEEL, "entry_points.txt": ENTRY_POINTS}
    files = {**files, **{f"{stem}.dist-info/{name}": data for name, data in about.items()}}
    record = f"{stem}.dist-info/RECORD"
    rows = [f"{record},,\n"]
    name = f"{stem}-py3-none-any.whl"
    with zipfile.ZipFile(Path(directory, name), "w", zipfile.ZIP_DEFLATED) as wheel:
        for path, data in files.items():
            digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
            rows.append(f"{path},sha256={digest},{len(data)}\n")
            wheel.writestr(path, data)
        wheel.writestr(record, "".join(rows))
    return name


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    files = _read("trec/**/*.py", "trec/py.typed")
    return _write_wheel(wheel_directory, {**files, "trec/engine-path": bytes(PACKAGE / "dist" / "trec.cjs")})


def build_editable(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    return _write_wheel(wheel_directory, {"trec.pth": bytes(ROOT) + b"\n"})


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    stem = f"trec-{_version()}"
    files = {**_read("pyproject.toml", "backend/*.py", "trec/**/*.py", "trec/py.typed"), "PKG-INFO": _metadata()}
    with tarfile.open(Path(sdist_directory, f"{stem}.tar.gz"), "w:gz") as archive:
        for path, data in files.items():
            entry = tarfile.TarInfo(f"{stem}/{path}")
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return f"{stem}.tar.gz"
