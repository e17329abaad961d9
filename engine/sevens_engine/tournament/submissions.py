"""A class's submissions, in a zip file or a folder as a learning platform exports them."""

import os
import re
import stat
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from io import FileIO
from pathlib import Path
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from sevens_engine.arena.hosting.loading import PROGRAM
from sevens_engine.bots import BUILT_IN
from sevens_engine.errors import Malformed

MAX_SUBMISSIONS = 1_000

_IGNORED = {"__MACOSX", "__pycache__", ".DS_Store", "Thumbs.db", "desktop.ini"}
_IGNORED |= {".git", ".venv", "venv", ".idea", ".vscode", ".ipynb_checkpoints"}
_MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_[a-z]+(_(?P<file>.*))?", re.S)
_CANVAS = re.compile(r"(?P<name>[^_]+)_(LATE_)?(?P<id>\d+)_\d+_(?P<file>.+)", re.S)
_BOT_FILE = re.compile(r"bot(\.py|\.mjs)?", re.I)


class Member(NamedTuple):
    """A file or, with no `open`, a folder. `parts` is its path, which may not be safe."""

    parts: tuple[str, ...]
    size: int = 0
    open: Callable[[], IO[bytes]] | None = None


class Submission(NamedTuple):
    """What one student handed in."""

    name: str
    files: list[Member]


def is_class(spec: str) -> bool:
    """Whether a BOT argument is a zip file or a folder of submissions."""
    if spec in BUILT_IN or spec.startswith(PROGRAM) or not spec:
        return False
    return spec.lower().endswith(".zip") or os.path.isdir(spec)  # noqa: PTH112


def read_class(path: Path, out: Path, open_files: ExitStack) -> list[Submission]:
    """The submissions, by name. Their files can be read until `open_files` is closed."""
    try:
        if path.is_dir():
            members = list(_walk(path, out.resolve()))
        else:
            members = members_of(open_files.enter_context(ZipFile(path)))
    except FileNotFoundError:
        raise Malformed(f"There is no file {path}.") from None
    except (BadZipFile, NotImplementedError, ValueError) as error:
        raise Malformed(f"{path} is not a whole zip file ({error}). Download it again.") from None
    name = path.resolve().name if path.is_dir() else path.stem
    submissions = _by_student(name, members)
    if not 0 < len(submissions) <= MAX_SUBMISSIONS:
        found = f"{len(submissions):,} entries"
        raise Malformed(f"{path} has {found}, and a class has 1 to {MAX_SUBMISSIONS:,}.")
    return submissions


def members_of(archive: ZipFile) -> list[Member]:
    """A zip file's folders and plain files. Links, and what tools leave behind, are left out."""
    members = []
    for info in archive.infolist():
        name = info.filename.replace("\\", "/")
        if not info.flag_bits & 0x800:  # macOS and `zip` write UTF-8 without saying so.
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        parts = tuple(part for part in name.split("/") if part not in ("", "."))
        if parts and not any(map(_is_ignored, parts)):
            is_file = not name.endswith("/") and not stat.S_ISLNK(info.external_attr >> 16)
            opener = partial(_open_member, archive, info) if is_file else None
            members.append(Member(parts, info.file_size, opener))
    return members


def _open_member(archive: ZipFile, info: ZipInfo) -> IO[bytes]:
    if info.flag_bits & 1:
        raise BadZipFile("it needs a password")
    if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # Only these unpack in bounded steps.
        raise BadZipFile("it is compressed by another method than Deflate")
    return archive.open(info)


def _walk(folder: Path, out: Path, parents: tuple[str, ...] = ()) -> Iterator[Member]:
    for path in sorted(folder.iterdir()):
        parts = (*parents, path.name)
        if _is_ignored(path.name) or path.resolve() == out:
            continue
        if path.is_file():
            yield Member(parts, path.stat().st_size, partial(FileIO, path))
            continue
        yield Member(parts)
        if path.is_dir() and not (parents and path.is_symlink()):
            yield from _walk(path, out, parts)


def _is_ignored(name: str) -> bool:
    return name in _IGNORED or name.startswith("._")


def _by_student(folder: str, members: Sequence[Member], depth: int = 0) -> list[Submission]:
    """Sort the contents of a folder with this name into submissions."""
    tops = {member.parts[0] for member in members}
    inner = [each._replace(parts=each.parts[1:]) for each in members if each.parts[1:]]
    if _MOODLE.fullmatch(folder) or _is_one_bot(members):
        members = [each._replace(parts=(folder, *each.parts)) for each in members]
    elif len(tops) == 1 and inner and ".." not in tops and depth < 8:
        return _by_student(tops.pop(), inner, depth + 1)  # The class's folder was zipped whole.

    files: dict[tuple[str, str], list[Member]] = {}
    for member in members:
        top, *rest = member.parts
        is_loose = bool(member.open) and not rest
        if found := _MOODLE.fullmatch(top) or (is_loose and _CANVAS.fullmatch(top)):
            name, number = found["name"], found["id"]
            rest = [found["file"], *rest] if found["file"] else rest
        else:
            name, number = Path(top).stem if is_loose else top, ""
        own = files.setdefault((unicodedata.normalize("NFC", name).strip() or top, number), [])
        if member.open:
            own.append(member._replace(parts=tuple(member.parts if top == ".." else rest or [top])))
    namesakes = Counter(name for name, _ in files)
    return [
        Submission(f"{name} ({number})" if namesakes[name] > 1 and number else name, own)
        for (name, number), own in sorted(files.items())
    ]


def _is_one_bot(members: Sequence[Member]) -> bool:
    """Whether a folder has a bot.py or its like, and nothing else that may be an entry."""
    bots = [each for each in members if _BOT_FILE.fullmatch(each.parts[-1]) and each.open]
    if len(bots) != 1 or bots[0].parts[1:]:
        return False
    for member in members:
        top, name = member.parts[0], member.parts[-1]
        if _MOODLE.fullmatch(top) or _CANVAS.fullmatch(top) or name.lower().endswith(".zip"):
            return False
        if member is not bots[0] and member.open and name.endswith((".py", ".mjs")):
            with suppress(Exception), member.open() as file:  # Unpacking reports the cause.
                if re.search(rb"(def|function) choose\b", file.read(1 << 20)):
                    return False
    return True
