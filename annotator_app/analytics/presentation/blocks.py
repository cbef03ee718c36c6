"""What a section of the dashboard or the report is made of. All of its text is plain."""

from collections.abc import Sequence
from typing import NamedTuple

from annotator_app.analytics.presentation.chart import Chart


class Figure(NamedTuple):
    label: str
    value: str
    detail: str = ""


class Figures(NamedTuple):
    figures: Sequence[Figure]


class Charts(NamedTuple):
    """Side by side."""

    charts: Sequence[Chart]


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    n_names: int = 1
    """The first so many columns hold names, and the others numbers."""


class Heading(NamedTuple):
    text: str


class Note(NamedTuple):
    text: str


Block = Figures | Charts | Table | Heading | Note
