"""The arena's results as an SVG image: a bar for each bot, with its interval."""

from math import ceil
from xml.etree.ElementTree import Element, SubElement, tostring

from sevens_cli.arena.render import decimals, heading, interval, labels, verdict
from sevens_engine.arena import Report

MARGIN, TOP, ROW, PLOT, FIGURES = 24, 92, 38, 440, 230
LETTER = 8.5
"""A generous width for a letter, since the viewer picks the font."""
INK, MUTED, GRID, LEADER, OTHER = "#1c2430", "#5b6675", "#e2e6eb", "#4c9be0", "#b9c4d0"


def as_svg(report: Report) -> str:
    """The image's text. Names go in as text nodes, so none can become markup."""
    names, places, conclusion = labels(report), decimals(report), verdict(report)
    left = MARGIN + LETTER * max(map(len, names)) + 12
    bottom = TOP + ROW * len(names)
    longest_line = LETTER * max(map(len, [heading(report), *conclusion]))
    width, height = max(left + PLOT + FIGURES, 2 * MARGIN + longest_line), bottom + 96
    highest = 100 * max(result.high for result in report.results)
    tick = 5 if highest <= 40 else 10
    scale = ceil(highest / tick) * tick

    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img", fill=INK)
    svg.attrib |= {"viewBox": f"0 0 {width} {height}", "width": f"{width}", "height": f"{height}"}
    svg.attrib |= {"font-family": "system-ui, sans-serif", "font-size": "14"}

    def draw(tag: str, text: str | None = None, **attributes: object) -> None:
        spelled = {key.replace("_", "-"): str(value) for key, value in attributes.items()}
        SubElement(svg, tag, spelled).text = text

    def x(rate: float) -> float:
        return round(left + PLOT * 100 * rate / scale, 1)

    draw("title", " ".join(conclusion))
    draw("rect", width=width, height=height, fill="white")
    draw("text", "Win rates, with 95% intervals", x=MARGIN, y=36, font_size=19, font_weight=600)
    draw("text", heading(report), x=MARGIN, y=58, fill=MUTED)
    for percent in range(0, scale + 1, tick):
        at = x(percent / 100)
        draw("path", d=f"M{at} {TOP}V{bottom}", stroke=GRID)
        draw("text", f"{percent}%", x=at, y=bottom + 18, text_anchor="middle", fill=MUTED)

    for place, (name, result) in enumerate(zip(names, report.results, strict=True)):
        y = TOP + ROW * (place + 0.5)
        fill = (
            LEADER
            if report.lead and report.lead.real and result.bot == report.lead.leader
            else OTHER
        )
        low, high = x(result.low), x(result.high)
        figures = f"{result.win_rate:.{places}%} ({interval(result, places)})"
        draw("text", name, x=left - 12, y=y + 5, text_anchor="end")
        draw("rect", x=left, y=y - 12, width=x(result.win_rate) - left, height=24, fill=fill)
        draw("path", d=f"M{low} {y - 6}v12m0 -6H{high}m0 -6v12", stroke=INK, fill="none")
        draw("text", figures, x=left + PLOT + 12, y=y + 5)

    par = x(1 / len(names))
    draw("path", d=f"M{par} {TOP - 4}V{bottom}", stroke=MUTED, stroke_dasharray="4 4")
    draw("text", "even share", x=par, y=TOP - 9, text_anchor="middle", font_size=12, fill=MUTED)
    for line, sentence in enumerate(conclusion):
        draw("text", sentence, x=MARGIN, y=bottom + 54 + 20 * line)
    return tostring(svg, encoding="unicode") + "\n"
