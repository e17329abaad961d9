"""The arena's results as an SVG image: a bar for each bot, with its interval."""

from math import ceil

from sevens_cli.arena.render import decimals, heading, interval, labels, verdict
from sevens_cli.svg import BLUE, GREY, LETTER, MARGIN, MUTED, TOP, Image
from sevens_engine.arena import Report

ROW, PLOT, FIGURES = 38, 440, 230


def as_svg(report: Report) -> str:
    """The image's text."""
    names, places, conclusion = labels(report), decimals(report), verdict(report)
    left = MARGIN + LETTER * max(map(len, names)) + 12
    bottom = TOP + ROW * len(names)
    longest_line = LETTER * max(map(len, [heading(report), *conclusion]))
    width, height = max(left + PLOT + FIGURES, 2 * MARGIN + longest_line), bottom + 96
    highest = 100 * max(result.high for result in report.results)
    tick = 5 if highest <= 40 else 10
    scale = ceil(highest / tick) * tick

    def x(rate: float) -> float:
        return round(left + PLOT * 100 * rate / scale, 1)

    title = "Win rates, with 95% intervals"
    image = Image(width, height, title, heading(report), " ".join(conclusion))
    draw = image.draw
    for percent in range(0, scale + 1, tick):
        image.grid_line(x(percent / 100), bottom, f"{percent}%")

    for place, (name, result) in enumerate(zip(names, report.results, strict=True)):
        y = TOP + ROW * (place + 0.5)
        leads = report.lead and report.lead.real and result.bot == report.lead.leader
        fill = BLUE if leads else GREY
        figures = f"{result.win_rate:.{places}%} ({interval(result, places)})"
        draw("text", name, x=left - 12, y=y + 5, text_anchor="end")
        draw("rect", x=left, y=y - 12, width=x(result.win_rate) - left, height=24, fill=fill)
        image.interval(x(result.low), x(result.high), y)
        draw("text", figures, x=left + PLOT + 12, y=y + 5)

    par = x(1 / len(names))
    draw("path", d=f"M{par} {TOP - 4}V{bottom}", stroke=MUTED, stroke_dasharray="4 4")
    draw("text", "even share", x=par, y=TOP - 9, text_anchor="middle", font_size=12, fill=MUTED)
    for line, sentence in enumerate(conclusion):
        draw("text", sentence, x=MARGIN, y=bottom + 54 + 20 * line)
    return image.text()
