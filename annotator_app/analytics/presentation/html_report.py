"""The dashboard as one web page, which needs no network and no scripts."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from html import escape
from importlib.resources import files
from pathlib import Path
from typing import Final

from annotator_app import NAME
from annotator_app.analytics.presentation.blocks import (
    Block,
    Charts,
    Figure,
    Figures,
    Heading,
    Note,
    Table,
)
from annotator_app.analytics.presentation.chart import Ink, svg
from annotator_app.analytics.sections import sections
from annotator_app.analytics.sections.headlines import headlines
from annotator_app.analytics.survey import Survey
from annotator_app.analytics.terms import Terms
from annotator_app.errors import UserError
from annotator_app.files.atomic_write import check_replaceable, replacing

_SUFFIXES: Final = (".html", ".htm")
_WIDTH: Final = 920
_COLOURS: Final = {ink: f"var(--{ink})" for ink in Ink}
_POLICY: Final = "default-src 'none'; style-src 'unsafe-inline'"


def check_destination(path: Path) -> None:
    """Before the slow part, and so that a slip of the arguments overwrites no corpus."""
    if path.suffix.lower() not in _SUFFIXES:
        raise UserError(f"Cannot write {path}: the report is a web page, so name it .html.")
    check_replaceable(path)
    if (target := path.resolve()).suffix.lower() not in _SUFFIXES:
        raise UserError(f"Will not write {path}: it is a link to {target}, which is no web page.")
    if not target.parent.is_dir():
        raise UserError(f"Cannot write {path}: there is no folder {target.parent}.")


def write_report(path: Path, survey: Survey, terms: Terms, at: datetime) -> None:
    check_destination(path)
    with replacing(path) as out:
        out.write(_page(survey, terms, at))


def _page(survey: Survey, terms: Terms, at: datetime) -> str:
    # A file's name need not be valid Unicode.
    name = escape(survey.name.encode(errors="replace").decode())
    style = (files("resources") / "report.css").read_text("utf-8")
    body = (
        f"<section>\n<h2>{title}</h2>\n" + "\n".join(map(_block, blocks)) + "\n</section>"
        for title, blocks in sections(survey, survey.everyone, terms).items()
    )
    lines = (
        "<!doctype html>",
        '<html lang="en">',
        '<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        f"<title>{name}: progress and forecast</title>",
        f"<style>\n{style}</style>",
        f"<h1><bdi>{name}</bdi></h1>",
        f"<p>Progress and forecast on {at:%Y-%m-%d at %H:%M}, by {NAME}. "
        "Ranges are 95% intervals, and money is in the currency of the hourly rate.</p>",
        _figures(headlines(survey, survey.everyone, terms), "figures headlines"),
        *body,
        "</html>\n",
    )
    return "\n".join(lines)


def _block(block: Block) -> str:
    match block:
        case Heading(text):
            return f"<h3><bdi>{escape(text)}</bdi></h3>"
        case Note(text):
            return f"<p>{escape(text)}</p>"
        case Figures(figures):
            return _figures(figures, "figures")
        case Table(header, rows, n_names):
            body = "".join(_row(row, "td", n_names) for row in rows)
            return f"<table><thead>{_row(header, 'th', n_names)}</thead>{body}</table>"
        case Charts(charts):
            width, height = (_WIDTH, 300) if len(charts) == 1 else (_WIDTH // 2 - 12, 250)
            drawn = "".join(svg(chart, width, height, _COLOURS) for chart in charts)
            return f'<div class="charts">{drawn}</div>'


def _figures(figures: Iterable[Figure], classes: str) -> str:
    items = (
        f"<div><dt>{escape(label)}</dt><dd><b>{escape(value)}</b>{escape(detail)}</dd></div>"
        for label, value, detail in figures
    )
    return f'<dl class="{classes}">{"".join(items)}</dl>'


def _row(cells: Sequence[str], tag: str, n_names: int) -> str:
    names = (f'<{tag} class="name"><bdi>{escape(cell)}</bdi></{tag}>' for cell in cells[:n_names])
    numbers = (f"<{tag}>{escape(cell)}</{tag}>" for cell in cells[n_names:])
    return f"<tr>{''.join([*names, *numbers])}</tr>"
