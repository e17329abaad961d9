"""A tournament's web pages: the standings, and a page for each entrant.

Each is one file, with no script and nothing to fetch. An entrant's page is for that student alone,
so it has no other bot's output or faults.
"""

import json
import shlex
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import quote
from xml.etree.ElementTree import Element, tostring

from sevens_cli.arena.render import position
from sevens_cli.replay import render as replay_render
from sevens_cli.replay.game import RecordedGame
from sevens_cli.replay.record_file import Source
from sevens_cli.text import counted
from sevens_cli.tournament.chart import chart
from sevens_cli.tournament.render import HEADINGS, cells, heading
from sevens_engine.text import printable
from sevens_engine.tournament import Results
from sevens_engine.tournament.entries import Entry, file_name
from sevens_engine.tournament.folder import Folder, GameRecord

FAULTS_SHOWN = 10
GAMES_SHOWN = 3
"""Of an entrant's wins, and of its losses."""
OUTPUT_SHOWN = 1 << 20

_STYLE = (files(__package__) / "pages.css").read_text(encoding="utf-8")
_PUBLIC_FAULT = ("seat", "bot", "kind", "hand", "move")
_KINDS = {"crashed": "a crash", "timed_out": "a time-out", "illegal": "an illegal move"}


def write_pages(results: Results, out: Path, move_ms: int) -> None:
    """Write index.html, and a page for each entry in the folder `entrants`."""
    folder = Folder(out)
    samples = _samples(folder.games())
    (out / "entrants").mkdir(exist_ok=True)
    _write(out / "index.html", "Standings", _index(results, folder))
    for entry in results.entries:
        body = _entrant(entry, results, samples[entry.name], folder.log_of(entry.name), move_ms)
        _write(out / _address(entry.name), entry.name, body)


class _Sample:
    """A few of one entrant's games: its first wins and losses, and its first of each fault."""

    def __init__(self) -> None:
        self.won: list[GameRecord] = []
        self.lost: list[GameRecord] = []
        self.faults: dict[str, tuple[GameRecord, dict[str, Any]]] = {}

    def add(self, record: GameRecord, name: str) -> None:
        faults = [fault for fault in record.get("faults", ()) if fault["bot"] == name]
        if faults and len(self.faults) < FAULTS_SHOWN:
            # One bug gives many causes that differ only in their cards.
            key = faults[0]["traceback"] or faults[0]["cause"][:24]
            self.faults.setdefault(key, (record, faults[0]))
        elif not faults:
            has_won = record["winner"] is not None and record["bots"][record["winner"]] == name
            if len(games := self.won if has_won else self.lost) < GAMES_SHOWN:
                games.append(record)


def _samples(records: Iterable[GameRecord]) -> dict[str, _Sample]:
    samples: dict[str, _Sample] = defaultdict(_Sample)
    for record in records:
        for name in set(record["bots"]):
            samples[name].add(record, name)
    return samples


def _index(results: Results, folder: Folder) -> Iterator[Element]:
    def link(name: str) -> Element:
        return _tag("a", _name(name), href=quote(_address(name)))

    yield _tag("p", heading(results), class_="note")
    rows: list[list[str | Element]] = [
        [str(rank), link(row.bot), *cells(row, results)]
        for rank, row in enumerate(results.standings, start=1)
    ]
    yield _table(["", "Bot", *HEADINGS], rows, class_="ranked")
    yield _tag("p", _ABOUT_RATINGS, " Each name leads to a page for that entrant.", class_="note")
    if results.not_loaded:
        yield _tag("h2", "Did not load")
        entries = {entry.name: entry for entry in results.entries}
        causes = {
            each.bot: _why_absent(entries[each.bot], each.cause, folder.log_of(each.bot))
            for each in results.not_loaded
        }
        yield _tag("ul", *(_tag("li", link(name), f": {why}") for name, why in causes.items()))
    yield _tag("div", chart(results).element, class_="wide")


_ABOUT_RATINGS = (
    "A gap of 120 points means that one bot wins twice as often as the other. "
    "Where two intervals overlap by much, the order may be luck."
)


def _entrant(
    entry: Entry, results: Results, sample: _Sample, log: Path, move_ms: int
) -> Iterator[Element]:
    for each in results.not_loaded:
        if each.bot == entry.name:
            yield _tag("p", "This entry did not load, so it played no games.")
            yield _tag("pre", _why_absent(entry, each.cause, log))
    for rank, row in enumerate(results.standings, start=1):
        if row.bot == entry.name:
            yield _tag("p", f"Place {rank} of {len(results.standings)}.")
            yield _table(HEADINGS, [cells(row, results)])
            yield _tag("p", _ABOUT_RATINGS, class_="note")
    if sample.faults:
        yield _tag("h2", "Faults")
        yield _tag("p", "A fault forfeits its game. Here is the first of each sort.")
    for record, fault in sample.faults.values():
        yield from _fault(entry, record, fault, move_ms)
    if sample.won or sample.lost:
        yield _tag("h2", "Games to replay")
        how = _tag("code", "sevens replay FILE")
        yield _tag("p", "Open a saved game with ", how, ", or under Replays at a web table.")
    for outcome, records in (("won", sample.won), ("lost", sample.lost)):
        for record in records:
            yield _game(entry.name, record, outcome)
    yield _tag("h2", "Output")
    if printed := _start_of(log):
        yield _tag("pre", _local(entry, printed), class_="output", tabindex="0")
    else:
        yield _tag("p", "The bot printed nothing.")


def _fault(
    entry: Entry, record: GameRecord, fault: dict[str, Any], move_ms: int
) -> Iterator[Element]:
    game, seat = RecordedGame(record, Source("")), fault["seat"]
    where = f"move {fault['move']} of hand {fault['hand']}"
    yield _tag("h3", f"Game {record['game']}: {_KINDS[fault['kind']]} at {where}")
    yield _tag("p", _local(entry, fault["cause"]))
    if fault["traceback"]:
        yield _tag("pre", _local(entry, fault["traceback"]))
    *_, view = game.turns_of(seat)
    yield _tag("pre", "\n".join(position(view)))
    command = ["sevens", "replay", f"game-{record['game']}.json", f"--seat={seat}"]
    command += [f"--bot={entry.spec}", f"--move-ms={move_ms}"]
    beside = " beside your bot" * bool(entry.submission)
    yield _tag("p", "To repeat it, save ", _download(entry.name, record), f"{beside}, and run:")
    yield _tag("pre", shlex.join(command), class_="command")


def _game(name: str, record: GameRecord, outcome: str) -> Element:
    game = RecordedGame(_as_seen_by(name, record), Source(""))
    turns = counted(sum(len(hand["moves"]) for hand in record["hands"]), "turn")
    return _tag(
        "details",
        _tag("summary", f"Game {record['game']}, {outcome} in {turns}. ", _download(name, record)),
        _tag("pre", "\n".join(replay_render.transcript(game)), class_="moves"),
    )


def _download(name: str, record: GameRecord) -> Element:
    file = f"game-{record['game']}.json"
    content = b64encode(f"{json.dumps(_as_seen_by(name, record))}\n".encode()).decode()
    return _tag("a", file, download=file, href=f"data:application/json;base64,{content}")


def _as_seen_by(name: str, record: GameRecord) -> GameRecord:
    """The record without the other bots' causes and tracebacks, which quote their source."""
    faults = [
        fault if fault["bot"] == name else {key: fault[key] for key in _PUBLIC_FAULT}
        for fault in record.get("faults", ())
    ]
    return record | {"faults": faults} if faults else record


def _local(entry: Entry, text: str) -> str:
    """The text, with a student's files named as the student has them."""
    return text.replace(f"{entry.submission.resolve()}/", "") if entry.submission else text


def _why_absent(entry: Entry, cause: str, log: Path) -> str:
    """Why an entry did not load, without the teacher's paths. Its own page has its log."""
    return _local(entry, cause.removesuffix(f" See {log}."))


def _start_of(log: Path) -> str:
    if not log.exists():
        return ""
    with log.open("rb") as file:
        shown = file.read(OUTPUT_SHOWN).decode(errors="replace")
        return shown + "\n[The rest is left out.]" * bool(file.read(1))


def _address(name: str) -> str:
    return f"entrants/{file_name(name)}.html"


def _name(name: str) -> Element:
    """Isolated, so that a name in Arabic or Hebrew does not reorder what is around it."""
    return _tag("bdi", name)


def _table(
    headings: Sequence[str], rows: Iterable[Sequence[str | Element]], **attributes: str
) -> Element:
    head = _tag("thead", _tag("tr", *(_tag("th", text, scope="col") for text in headings)))
    body = _tag("tbody", *(_tag("tr", *(_tag("td", cell) for cell in row)) for row in rows))
    return _tag("div", _tag("table", head, body, **attributes), class_="wide")


def _tag(tag: str, *children: str | Element, **attributes: str) -> Element:
    """An element. Text goes in as text nodes, so nothing that a student wrote becomes markup."""
    element = Element(tag, {key.rstrip("_"): value for key, value in attributes.items()})
    for child in children:
        if not isinstance(child, str):
            element.append(child)
            continue
        lines = child.replace("\r\n", "\n").expandtabs().split("\n")
        text = "\n".join(map(printable, lines))
        if len(element):
            element[-1].tail = (element[-1].tail or "") + text
        else:
            element.text = (element.text or "") + text
    return element


def _write(path: Path, title: str, body: Iterable[Element]) -> None:
    head = _tag(
        "head",
        _tag("meta", charset="utf-8"),
        _tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        _tag("title", f"{title} · Sevens"),
        _tag("style", _STYLE),
    )
    page = _tag("html", head, _tag("body", _tag("h1", _name(title)), *body), lang="en")
    html = tostring(page, encoding="unicode", method="html")
    path.write_text(f"<!doctype html>\n{html}\n", encoding="utf-8")
