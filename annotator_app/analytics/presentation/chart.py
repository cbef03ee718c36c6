"""A small chart, drawn as SVG that a browser and Qt both show alike."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from html import escape
from typing import Final, Literal, NamedTuple

_FONT_SIZE: Final = 12
_CHARACTER_WIDTH: Final = 0.56 * _FONT_SIZE
_TOP, _RIGHT, _BOTTOM = 46, 14, 40


class Ink(StrEnum):
    TEXT = "ink"
    QUIET = "quiet"
    RULE = "rule"
    FIRST = "accent"
    SECOND = "doubt"


@dataclass(frozen=True)
class Series:
    """Attributes have an entry for each point. `low` and `high`, if given, bound a band."""

    label: str
    x: Sequence[float]
    y: Sequence[float]
    low: Sequence[float] = ()
    high: Sequence[float] = ()
    style: Literal["line", "dashes", "dots", "mark"] = "line"
    ink: Ink = Ink.FIRST


@dataclass(frozen=True)
class Chart:
    """`y_range` is the most that is shown, and what lies beyond is drawn at the edge."""

    title: str
    x_title: str
    series: Sequence[Series]
    percent: bool = False
    from_zero: bool = False
    y_range: tuple[float, float] = (-math.inf, math.inf)


class _Axis(NamedTuple):
    low: float
    high: float
    start: float
    stop: float
    """In pixels, as is `start`."""

    def place(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low)
        return round(self.start + min(max(share, 0), 1) * (self.stop - self.start), 1)


def ticks(low: float, high: float, most: int) -> list[float]:
    """Round numbers that span the range in about so many steps."""
    if high - low <= 1e-6 * max(abs(low), abs(high), 1e-3):
        low, high = low - abs(low) / 10, high + (abs(high) / 10 or 1)
    least = (high - low) / max(most, 2)
    unit = 10.0 ** math.floor(math.log10(least))
    step = next(unit * n for n in (1, 2, 5, 10) if unit * n >= least * (1 - 1e-9))
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    return [round(n * step, 12) for n in range(first, last + 1)]


def svg(chart: Chart, width: int, height: int, colours: Mapping[Ink, str], font: str = "") -> str:
    xs = [x for series in chart.series for x in series.x]
    ys = [y for series in chart.series for y in (*series.y, *series.low, *series.high)]
    lowest, highest = max(min(ys), chart.y_range[0]), min(max(ys), chart.y_range[1])
    y_ticks = ticks(0 if chart.from_zero else lowest, highest, (height - _TOP - _BOTTOM) // 24)
    if chart.percent:
        y_ticks = [y for y in y_ticks if y <= 1]
    y_labels = [_label(100 * y) + "%" if chart.percent else _label(y) for y in y_ticks]
    left = 12 + _CHARACTER_WIDTH * max(map(len, y_labels))
    x_axis = _Axis(0, 1.02 * max(xs) or 1, left, width - _RIGHT)
    x_ticks = [x for x in ticks(0, x_axis.high, width // 55) if x <= x_axis.high]
    y_axis = _Axis(y_ticks[0], y_ticks[-1], height - _BOTTOM, _TOP)

    def text(x: float, y: float, words: str, anchor: str = "start", *, bold: bool = False) -> str:
        weight, ink = ("bold", Ink.TEXT) if bold else ("normal", Ink.QUIET)
        return (
            f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}" font-weight="{weight}" '
            f'style="fill:{colours[ink]}">{escape(words)}</text>'
        )

    parts = [text(0, 14, chart.title, bold=True)]
    for tick, label in zip(y_ticks, y_labels, strict=True):
        y, rule = y_axis.place(tick), colours[Ink.RULE]
        parts.append(f'<path d="M{left:g} {y}H{x_axis.stop}" style="stroke:{rule}"/>')
        parts.append(text(left - 6, y + 4, label, "end"))
    parts += [text(x_axis.place(x), y_axis.start + 16, _label(x), "middle") for x in x_ticks]
    parts.append(text((left + x_axis.stop) / 2, height - 6, chart.x_title, "middle"))
    key = 0.0
    for series in chart.series:
        parts += _marks(series, x_axis, y_axis, colours[series.ink])
        if series.label:
            ends = (key, key + 18) if series.style in ("line", "dashes") else (key + 12,)
            parts.append(_shape([(x, 29) for x in ends], series, colours[series.ink]))
            parts.append(text(key + 23, 33, series.label))
            key += 38 + _CHARACTER_WIDTH * len(series.label)
    family = f' font-family="{escape(font)}"' if font else ""
    return (
        f'<svg viewBox="0 0 {width} {height}" role="img" aria-label="{escape(chart.title)}" '
        f'font-size="{_FONT_SIZE}"{family}>{"".join(parts)}</svg>'
    )


def _label(number: float) -> str:
    return f"{number:,.10g}".replace("-", "−")


def _marks(series: Series, x_axis: _Axis, y_axis: _Axis, colour: str) -> Iterator[str]:
    def placed(ys: Sequence[float]) -> list[tuple[float, float]]:
        return [(x_axis.place(x), y_axis.place(y)) for x, y in zip(series.x, ys, strict=True)]

    if len(series.low):
        outline = _points(placed(series.low) + placed(series.high)[::-1])
        paint = f"stroke:{colour}" if len(series.x) == 1 else f"fill:{colour};fill-opacity:0.16"
        yield f'<polygon points="{outline}" style="{paint}"/>'
    yield _shape(placed(series.y), series, colour)


def _shape(points: Sequence[tuple[float, float]], series: Series, colour: str) -> str:
    if series.style in ("dots", "mark") or len(points) == 1:
        radius, opacity = (2.4, 0.5) if series.style == "dots" else (4.5, 1)
        dots = "".join(f'<circle cx="{x:g}" cy="{y:g}" r="{radius}"/>' for x, y in points)
        return f'<g style="fill:{colour};fill-opacity:{opacity}">{dots}</g>'
    dashes = ";stroke-dasharray:5,4" * (series.style == "dashes")
    paint = f"fill:none;stroke:{colour};stroke-width:2;stroke-linejoin:round{dashes}"
    return f'<polyline points="{_points(points)}" style="{paint}"/>'


def _points(points: Sequence[tuple[float, float]]) -> str:
    return " ".join(f"{x:g},{y:g}" for x, y in points)
