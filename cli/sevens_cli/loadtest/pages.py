"""Games, wins and errors by code, added to Locust's HTML report and to its web view."""

import json
from collections.abc import Callable
from html import escape

from flask import Response, request
from locust.env import Environment
from locust.html import get_html_report
from locust.web import WebUI

from sevens_cli.loadtest import render
from sevens_cli.loadtest.report import LoadReport

_ROOT = '<div id="root">'
_STYLE = """
#sevens { font-size: 15px; max-width: 1200px; margin: auto; padding: 24px 24px 0 }
#sevens h1 { font-size: 48px; margin: 0 }
#sevens p { margin: 12px 0; overflow-wrap: anywhere }
#sevens div { display: flex; flex-wrap: wrap; gap: 16px 56px; align-items: start }
#sevens table { border-collapse: collapse }
#sevens th, #sevens td { padding: 4px 12px; border-bottom: 1px solid #8884; text-align: right }
#sevens tr > :first-child { padding-left: 0; text-align: left; overflow-wrap: anywhere }
"""


def as_html(report: LoadReport, environment: Environment) -> str:
    """Locust's report, with its charts, under a summary of the games. It is one file."""
    grids = render.totals(report), render.wins(report), render.errors(report)
    summary = (
        f'<style>{_STYLE}</style><section id="sevens"><h1>Sevens load test</h1>'
        f"<p>{escape(render.headline(report))}</p>"
        f"<div>{''.join(_table(grid) for grid in grids if grid.rows)}</div>"
        f"{''.join(f'<p>{escape(remark)}</p>' for remark in render.remarks(report))}</section>"
    )
    page: str = get_html_report(environment, show_download_link=False)
    return page.replace(_ROOT, summary + _ROOT, 1)


def add_games_tab(web_ui: WebUI, report: Callable[[], LoadReport]) -> None:
    """Show the live totals and wins in a tab of the web view."""
    columns = [{"key": "name", "title": "Figure"}, {"key": "value", "title": "Value"}]
    web_ui.template_args["extended_tabs"] = [{"key": "games", "title": "Games"}]
    web_ui.template_args["extended_tables"] = [{"key": "games", "structure": columns}]
    assert web_ui.app

    @web_ui.app.after_request
    def add_figures(response: Response) -> Response:
        if request.path.endswith("/stats/requests") and response.is_json:
            rows = [{"name": name, "value": value} for name, value in _figures(report())]
            extended = {"extended_stats": [{"key": "games", "data": rows}]}
            response.set_data(json.dumps(response.get_json() | extended))
        return response


def _figures(report: LoadReport) -> list[list[str]]:
    return [
        *render.totals(report).rows,
        *(
            [f"Wins of {bot}", f"{won} in {seats} seats, {rate}"]
            for bot, seats, won, rate in render.wins(report).rows
        ),
        *([f"Errors of {code}", count] for code, count in render.errors(report).rows),
        *(["Note", note] for note in report.notes),
        *(["Failed", failure] for failure in report.failures if report.seconds),
    ]


def _table(grid: render.Grid) -> str:
    def row(cells: list[str], tag: str) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"

    return f"<table>{row(grid.header, 'th')}{''.join(row(r, 'td') for r in grid.rows)}</table>"
