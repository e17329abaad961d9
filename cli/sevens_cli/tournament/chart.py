"""A tournament's ratings as an SVG image: a dot for each bot, with its interval."""

from math import ceil, floor

from sevens_cli.svg import BLUE, LETTER, MARGIN, TOP, Image
from sevens_cli.text import width_of
from sevens_cli.tournament.render import heading, interval
from sevens_engine.text import printable
from sevens_engine.tournament import Results

ROW, PLOT, FIGURES = 26, 520, 210
TICKS = (10, 20, 50, 100, 200, 500, 1000)


def chart(results: Results) -> Image:
    rows = results.standings
    names = [printable(row.bot) for row in rows]
    left = MARGIN + LETTER * max(map(width_of, names)) + 12
    bottom = TOP + ROW * len(rows)
    lowest, highest = min(row.low for row in rows), max(row.high for row in rows)
    tick = next((tick for tick in TICKS if highest - lowest <= 8 * tick), TICKS[-1])
    start, stop = floor(lowest / tick) * tick, ceil(highest / tick) * tick

    def x(rating: float) -> float:
        return round(left + PLOT * (rating - start) / (stop - start), 1)

    width = max(left + PLOT + FIGURES, 2 * MARGIN + LETTER * len(heading(results)))
    title, alt = "Ratings, with 95% intervals", f"{names[0]} has the best rating."
    image = Image(width, bottom + 44, title, heading(results), alt)
    for rating in range(start, stop + 1, tick):
        image.grid_line(x(rating), bottom, str(rating))
    for place, (name, row) in enumerate(zip(names, rows, strict=True)):
        y = TOP + ROW * (place + 0.5)
        image.draw("text", name, x=left - 12, y=y + 5, text_anchor="end")
        image.interval(x(row.low), x(row.high), y)
        image.draw("circle", cx=x(row.rating), cy=y, r=4, fill=BLUE)
        image.draw("text", f"{row.rating:.0f} ({interval(row)})", x=left + PLOT + 12, y=y + 5)
    return image
