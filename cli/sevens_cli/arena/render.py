"""The arena's results as text."""

from math import floor, log10

from sevens_cli.bot_runs import FAULT_AND_TIME_HEADINGS, fault_and_time_cells
from sevens_cli.text import align
from sevens_engine.arena import Report, Result
from sevens_engine.shapes import GameView
from sevens_engine.text import printable


def labels(report: Report) -> list[str]:
    """Each entry's name, numbered by its place in the command if it is not the only one."""
    names = [printable(result.bot) for result in report.results]
    return [
        f"{name} #{place}" if names.count(name) > 1 else name
        for place, name in enumerate(names, start=1)
    ]


def decimals(report: Report) -> int:
    """Enough decimal places of a percentage to show the margin of error."""
    narrowest = min(result.high - result.low for result in report.results)
    return max(1, -floor(log10(30 * narrowest)))


def interval(result: Result, places: int) -> str:
    return f"{result.low:.{places}%} to {result.high:.{places}%}"


def heading(report: Report) -> str:
    games = f"{report.games:,} game{'s' * (report.games != 1)}"
    return f"{games} at {len(report.results)} seats, seed {printable(report.seed)}"


def verdict(report: Report) -> list[str]:
    """Whether the leader's lead is real, in two sentences."""
    lead, places = report.lead, decimals(report)
    if not lead:
        return ["Every seat has the same bot.", "Any lead is luck."]
    copies = [result.bot for result in report.results].count
    leader, runner_up = (
        printable(bot) + f" (mean of {copies(bot)})" * (copies(bot) > 1)
        for bot in (lead.leader, lead.runner_up)
    )
    gap, margin = (f"{100 * value:.{places}f}" for value in (lead.gap, lead.margin))
    if not lead.gap:
        return [f"{leader} and {runner_up} are level, ± {margin} points.", "There is no lead."]
    fact = f"{leader} leads {runner_up} by {gap} ± {margin} points."
    if lead.real:
        return [fact, "The lead is real, with 95% confidence."]
    return [fact, "That could be luck. Four times the games would halve the margin."]


def summary(report: Report) -> str:
    """The table of win rates, and the verdict."""
    places = decimals(report)
    rows: list[tuple[str, ...]] = [("Bot", "Wins", "Win rate", "95% interval")]
    rows += [
        (label, f"{result.wins:,}", f"{result.win_rate:.{places}%}", interval(result, places))
        for label, result in zip(labels(report), report.results, strict=True)
    ]
    if any(result.thinking or result.faults.total for result in report.results):
        more = [
            FAULT_AND_TIME_HEADINGS,
            *(fault_and_time_cells(r.faults, r.thinking) for r in report.results),
        ]
        rows = [(*row, *cells) for row, cells in zip(rows, more, strict=True)]
    table = align(rows, gap=3, numeric=True)
    if uncredited := report.games - sum(result.wins for result in report.results):
        table += ["", f"Won by a seat that had forfeited, and credited to nobody: {uncredited:,}."]
    pace = f"{report.mean_turns:.1f} turns a game, {report.seconds:.2f} s"
    return "\n".join([f"{heading(report)}: {pace}", "", *table, "", *verdict(report)])


def position(view: GameView) -> list[str]:
    """A seat's cards, the moves so far and its legal moves, for the report of a bot's failure."""
    seat = next(seat for seat in view["seats"] if seat["seat"] == view["you"])
    legal = view["legal_moves"]["cards"] + ["pass"] * view["legal_moves"]["can_pass"]
    return [
        f"Seat {seat['seat']} held:  {' '.join(seat['cards'] or [])}",
        f"Moves so far: {' '.join(view['moves']) or 'none'}",
        f"Legal moves:  {' '.join(legal)}",
    ]
