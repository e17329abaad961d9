"""Copies a class's submissions into the tournament's folder, and finds the bot in each."""

import errno
import json
import re
import shlex
import shutil
import zlib
from codecs import BOM_UTF8
from collections.abc import Sequence
from hashlib import sha256
from itertools import pairwise
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from sevens_engine.arena.errors import BadBot
from sevens_engine.arena.hosting.loading import PROGRAM
from sevens_engine.errors import Malformed
from sevens_engine.tournament.entries import Entry, file_name
from sevens_engine.tournament.fingerprints import digests_of, files_under
from sevens_engine.tournament.submissions import Member, Submission, members_of

MAX_ENTRY_MIB = 256
MAX_ENTRY_FILES = 10_000
MAX_TOTAL_MIB = 4_096
MAX_TOTAL_FILES = 200_000

# A script with an interpreter, or a program for Linux or macOS.
_EXECUTABLE = (b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe\0\0\0")
_HAS_CHOOSE = re.compile(r"^((async +)?def|class|from .*|) *\bchoose\b", re.M)
_CHOOSE_METHOD = re.compile(r"^[ \t]+(async +)?def +choose\(\s*self\b", re.M)


class Unpacker:
    """Gives each submission a folder in `folder`. Nothing is written outside it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.absolute()
        self._bytes = self._files = 0

    def entry(self, submission: Submission) -> Entry:
        """The entry, which has a `problem` if the submission has no bot that can be run."""
        name = submission.name
        target, draft = self._folder / file_name(name), self._folder / ".unpacking"
        try:
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir(parents=True)
            self._unpack(submission.files, draft)
            bot, spec = _find_bot(draft)
            self._keep(draft, target)
        except BadBot as error:
            return Entry(name, "", problem=str(error))
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        return Entry(name, spec, target / bot.parent.relative_to(draft), target)

    def _unpack(self, files: Sequence[Member], folder: Path) -> None:
        """Write the files, and if no bot is among them, the contents of those that are zips."""
        start = self._bytes, self._files
        try:
            self._write(files, folder, *start)
            if not any(_rank(path)[0] for path in files_under(folder)):
                for path in [each for each in files_under(folder) if each.suffix.lower() == ".zip"]:
                    with ZipFile(path) as archive:
                        self._write(members_of(archive), path.with_suffix(""), *start)
                    path.unlink()
        except Malformed:
            raise
        except (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
            raise BadBot(f"A zip file cannot be unpacked: {error}.") from None
        except OSError as error:
            if error.errno == errno.ENOSPC:
                raise
            raise BadBot(f"A file cannot be copied: {error.strerror}.") from None

    def _write(self, members: Sequence[Member], folder: Path, bytes_: int, files: int) -> None:
        """`bytes_` and `files` are the totals before this submission."""
        # A zip file never gives more of a member than the size that it declares.
        size, count = self._bytes + sum(each.size for each in members), self._files + len(members)
        if size - bytes_ > MAX_ENTRY_MIB << 20 or count - files > MAX_ENTRY_FILES:
            raise BadBot(f"It has over {MAX_ENTRY_MIB} MiB or {MAX_ENTRY_FILES:,} files, unpacked.")
        if size > MAX_TOTAL_MIB << 20 or count > MAX_TOTAL_FILES:
            raise Malformed(
                f"The class has over {MAX_TOTAL_MIB:,} MiB or {MAX_TOTAL_FILES:,} files."
            )
        self._bytes, self._files = size, count
        for parts, _, open_member in members:
            if ".." in parts or len(parts) > 64:
                raise BadBot(f"The path {'/'.join(parts):.200} is too deep, or leaves its folder.")
            if open_member:
                path = folder.joinpath(*parts)
                path.parent.mkdir(parents=True, exist_ok=True)
                with open_member() as source, path.open("wb") as copy:
                    shutil.copyfileobj(source, copy)
                _make_runnable(path)

    def _keep(self, draft: Path, target: Path) -> None:
        """Replace the earlier copy, with any files that its bot saved, only by other work."""
        digest = sha256(ascii(digests_of(files_under(draft), draft)).encode()).hexdigest()
        note = self._folder / ".digests" / target.name
        if not (target.is_dir() and note.is_file() and note.read_text() == digest):
            note.parent.mkdir(exist_ok=True)
            shutil.rmtree(target, ignore_errors=True)
            draft.rename(target)
            note.write_text(digest)


def _make_runnable(path: Path) -> None:
    """An export keeps no permissions, and a script saved on Windows names no valid interpreter."""
    start = _start_of(path)
    if re.match(rb"\xef\xbb\xbf#!|#!.*\r\n", start):
        start = path.read_bytes().removeprefix(BOM_UTF8).replace(b"\r\n", b"\n")
        path.write_bytes(start)
    if start.startswith(_EXECUTABLE):
        path.chmod(0o755)


def _find_bot(folder: Path) -> tuple[Path, str]:
    """The file that is most plainly the bot, and its BOT argument as seen from beside it."""
    files = files_under(folder)
    ranks = {path: _rank(path) for path in files if "node_modules" not in path.parts}

    def listed(paths: Sequence[Path]) -> str:
        shown = [str(path.relative_to(folder)) for path in paths[:5]]
        return ", ".join(shown) + f" and {len(paths) - 5} more" * (len(paths) > 5)

    if not (candidates := [path for path, (rank, _) in ranks.items() if rank]):
        found = f"only {listed(files)}" if files else "no files"
        raise BadBot(f"It has no .py file, bot.mjs or executable. It has {found}.")
    places = {path: (ranks[path][0], -len(path.parts)) for path in candidates}
    first = max(places.values())
    best = [path for path in candidates if places[path] == first]
    if len(best) > 1:
        raise BadBot(f"Any of {listed(best)} could be its bot. Keep one, or call that one bot.py.")
    return best[0], ranks[best[0]][1]


def _rank(path: Path) -> tuple[int, str]:
    """How likely a file is to be the bot, from 0 for not at all, and its BOT argument."""
    start, is_named = _start_of(path), path.stem.lower() == "bot"
    program = PROGRAM + shlex.quote(f"./{path.name}")
    if path.suffix == ".py" and (b"choose" in start or not start.startswith(b"#!")):
        name = _name_of_bot(start.decode(json.detect_encoding(start), "replace"))
        return 7 if is_named else 4 if name == "choose" else 1, f"{path.name}:{name or 'choose'}"
    if path.suffix in (".mjs", ".js", ".cjs"):
        return 6 if is_named else 3, f"{PROGRAM}node {shlex.quote(f'./{path.name}')}"
    if start.startswith(_EXECUTABLE) and path.suffix not in (".so", ".dylib", ".o"):
        return 5 if is_named else 2, program
    return 0, ""


def _name_of_bot(source: str) -> str | None:
    """`choose`, if a Python file has it, or else its one class with a method of that name."""
    if _HAS_CHOOSE.search(source):
        return "choose"
    _, *parts = re.split(r"^class +(\w+)", source, flags=re.M)
    classes = [name for name, body in pairwise(parts) if _CHOOSE_METHOD.search(body)]
    return classes[0] if len(classes) == 1 else None


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(1 << 20)
