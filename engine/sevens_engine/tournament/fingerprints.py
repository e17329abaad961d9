"""Digests of a bot's files, which show whether earlier games were played by the same bot."""

import os
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from hashlib import file_digest
from pathlib import Path
from typing import TypeAlias

from sevens_engine.arena.hosting.loading import PROGRAM
from sevens_engine.bots import BUILT_IN
from sevens_engine.tournament.entries import Entry

Fingerprint: TypeAlias = dict[str, str]
"""A digest for each file, by its relative path."""

_CODE = {".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".sh", ".rb", ".pl", ".php", ".lua", ".r"}
_CODE |= {".jl", ".java", ".class", ".jar", ".go", ".rs", ".c", ".cpp", ".h", ".so", ".wasm"}
_ENTRY_POINTS = "__init__ __main__ index"
_MAX_SCANNED = 16 << 20


def fingerprint(entry: Entry, out: Path) -> Fingerprint:
    """Of all of a submission's files, or else of those that the bot's code mentions."""
    if entry.submission:
        return digests_of(files_under(entry.submission), entry.submission)
    if entry.spec in BUILT_IN or entry.problem:
        return {}
    return digests_of(_mentioned(entry.spec, out.resolve()), Path())


def with_saved_files(before: Fingerprint, entry: Entry, out: Path) -> Fingerprint:
    """The fingerprint after a run. Data that changed during it is taken as the bot's own saving."""
    folder = entry.submission or Path()
    code = {file: digest for file, digest in before.items() if _is_code(folder / file)}
    now = fingerprint(entry, out)
    return {file: digest for file, digest in now.items() if not _is_code(folder / file)} | code


def changed_files(earlier: Mapping[str, str] | str | None, now: Fingerprint) -> list[str]:
    """The files that differ. A folder of format 1 has at most the digest of a bot's main file."""
    if isinstance(earlier, Mapping):
        return sorted({file for file, _ in earlier.items() ^ now.items()})
    return [] if earlier is None or earlier in now.values() else ["its main file"]


def digests_of(files: Iterable[Path], folder: Path) -> Fingerprint:
    """An empty file is left out, since it is a flag or a lock, or is yet to be written."""
    digests = {}
    for path in sorted(files):
        with suppress(OSError), path.open("rb") as file:
            if file.peek(1):
                digests[os.path.relpath(path, folder)] = file_digest(file, "sha256").hexdigest()
    return digests


def files_under(folder: Path) -> list[Path]:
    """The plain files at any depth, in order."""
    paths = sorted(folder.rglob("*"))
    return [path for path in paths if path.is_file() and "__pycache__" not in path.parts]


def _mentioned(spec: str, out: Path) -> set[Path]:
    """The bot's main files, the files beside them that they name, those that these name, and so on.

    Its folder may be shared, or be a home folder, so not all that is there can count.
    """
    command, main_files, folders = _starting_points(spec)
    found, read = set(main_files), set[Path]()
    text = " ".join([command, _ENTRY_POINTS, *(path.stem for path in main_files)])
    words: set[str] = set()
    while True:
        for path in sorted(found - read):
            read.add(path)
            with suppress(OSError), path.open("rb") as file:
                if _is_code(path) or path in main_files:
                    source = file.read(_MAX_SCANNED).replace(b"\0", b"")
                    text += " " + source.decode(errors="replace")
        words.update(re.findall(r"\w+", text), re.findall(r"[^\W\d_]+", text))
        text = ""
        found.update(path for folder in folders for path in _named_in(folder, words, out))
        if found == read:
            return found


def _starting_points(spec: str) -> tuple[str, list[Path], set[Path]]:
    """The text of a bot's command, its main files, and the folders that it looks in."""
    if not spec.startswith(PROGRAM):
        source = spec.rpartition(":")[0]
        module = source.replace(".", "/")
        paths = (source, f"{module}.py", f"{module}/__init__.py")
        files = [Path(path) for path in paths if os.path.isfile(path)]  # noqa: PTH113
        return "", files, {path.parent for path in files}
    words = [""]
    with suppress(ValueError):
        words = shlex.split(spec.removeprefix(PROGRAM)) or words
    files = [Path(path) for word in words if os.path.isfile(path := word.split("=")[-1])]  # noqa: PTH113
    if len(files) > 1 and files[0] == Path(words[0]) and files[0].is_absolute():
        del files[0]  # An interpreter.
    return " ".join(words), files, {Path(), *(path.parent for path in files)}


def _named_in(folder: Path, words: set[str], out: Path) -> Iterator[Path]:
    with suppress(OSError):
        for path in folder.iterdir():
            # Code often builds the name of a data file, such as weights_4.json, from a number.
            pattern = r"\w+" if path.suffix.lower() in _CODE else r"[^\W\d_]+"
            parts = re.findall(pattern, path.name.partition(".")[0])
            if not (parts or path.name[0].isdigit()) or not words.issuperset(parts):
                continue
            if path.is_file():
                yield path
            elif not path.is_symlink() and path.resolve() != out:
                yield from _named_in(path, words, out)


def _is_code(path: Path) -> bool:
    return path.suffix.lower() in _CODE or (not path.suffix and os.access(path, os.X_OK))
