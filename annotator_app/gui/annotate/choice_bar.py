"""What is on offer for the word at the cursor: the model's alternatives, or completions."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import starmap
from typing import Final, NamedTuple

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QFontMetricsF, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from annotator_app.corpus.layers import Layer
from annotator_app.gui.common.script import for_tags
from annotator_app.gui.common.theme import colours
from annotator_app.gui.common.value_text import in_brief
from annotator_app.gui.common.widgets import scaled
from annotator_app.session.editor import Editor
from annotator_app.session.open_sentence import OpenSentence

_PADDING: Final = 10
_GAP: Final = 6
_N_COMPLETIONS: Final = 7
_N_ROWS: Final = 3
"""Where the chips are more than tags. There are as many columns."""


class Part(NamedTuple):
    text: str
    is_new: bool
    """Whether the word does not show it already."""


class Chip(NamedTuple):
    parts: Sequence[Part]
    key: str
    note: str
    highlighted: bool

    @property
    def tag(self) -> str:
        return " ".join(part.text for part in self.parts)


def _parts(layer: Layer, tag: str | None, shown: str | None) -> list[Part]:
    if layer is Layer.FEATS:
        old = in_brief(layer, shown or "").split()
        return [Part(value, value not in old) for value in in_brief(layer, tag or "").split()]
    return [Part(in_brief(layer, tag), tag != shown)] if tag else []


class ChoiceBar(QWidget):
    chosen = Signal(str)
    """A completion."""
    picked = Signal(object)
    """An alternative's analysis."""

    def __init__(self, layers: Sequence[Layer]) -> None:
        super().__init__()
        self._layers, self._is_grid = layers, len(layers) > 1 or not layers[0].has_tagset
        self._tag_font = for_tags(scaled(self.font(), 1.15, bold=True))
        height = QFontMetricsF(self._tag_font).height() * 2
        if self._is_grid:
            self._tag_font = scaled(self.font(), 1, bold=True)
            height = QFontMetricsF(self._tag_font).height() * 1.7 * _N_ROWS
        self.setFixedHeight(round(height))
        self._advance = lru_cache(maxsize=2048)(self._measure)
        self.chips: list[Chip] = []
        self._offers: Sequence[object] = ()

    def present(self, editor: Editor, sentence: OpenSentence | None) -> None:
        old = self.chips
        if sentence is None:
            self.chips = []
        elif editor.typed is None:
            self._show_alternatives(editor, sentence)
        else:
            self._show_completions(editor, sentence)
        if self.chips != old:
            self.update()

    def _show_alternatives(self, editor: Editor, sentence: OpenSentence) -> None:
        shown = sentence.analysis(sentence.cursor)
        keys = editor.session.tagsets[sentence.layer].by_key
        self._offers = [analysis for analysis, _ in sentence.alternatives]
        self.chips = [
            Chip(
                [
                    part
                    for cell in zip(self._layers, analysis, shown, strict=True)
                    for part in _parts(*cell)
                ],
                "" if str(number) in keys else str(number),
                f"{chance:.0%}" if chance >= 0.005 else "",
                analysis == shown,
            )
            for number, (analysis, chance) in enumerate(sentence.alternatives, 1)
        ]

    def _show_completions(self, editor: Editor, sentence: OpenSentence) -> None:
        completions, at, layer = editor.completions(), editor.highlighted, sentence.layer
        widest = QFontMetricsF(self._tag_font).horizontalAdvance(
            max(completions, key=len, default="")
        )
        room = self.width() - self.fontMetrics().horizontalAdvance("Space") - 2 * _GAP
        size = min(max(int(room // (widest + 2 * _PADDING + _GAP)), 1), _N_COMPLETIONS)
        size = _N_ROWS**2 if self._is_grid else size
        first, key = at - at % size, "Space" if layer.has_tagset else "Enter"
        self._offers = page = completions[first : first + size]
        self.chips = [
            Chip(_parts(layer, tag, sentence.tag_at(*sentence.slot)), "", key * (n == at), n == at)
            for n, tag in enumerate(page, first)
        ]

    def areas(self) -> list[QRectF]:
        """Where each chip is, as far as they fit."""
        if self._is_grid:
            width, height = self.width() / _N_ROWS, self.height() / _N_ROWS
            places = (divmod(n, _N_ROWS) for n in range(len(self.chips)))
            return [
                QRectF(x * width + 1, y * height + 1, width - _GAP, height - 3) for x, y in places
            ]
        tags, small = QFontMetricsF(self._tag_font), QFontMetricsF(self.font())
        areas: list[QRectF] = []
        left = 1.0
        for chip in self.chips:
            extras = sum(
                small.horizontalAdvance(text) + _GAP for text in (chip.key, chip.note) if text
            )
            width = tags.horizontalAdvance(chip.tag) + extras + 2 * _PADDING
            if areas and left + width > self.width():
                break
            areas.append(QRectF(left, 1, width, self.height() - 2))
            left += width + _GAP
        return areas

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for offer, area in zip(self._offers, self.areas(), strict=False):
            if area.contains(event.position()) and event.button() is Qt.MouseButton.LeftButton:
                (self.chosen if isinstance(offer, str) else self.picked).emit(offer)
                return

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The first click has moved the cursor, so the second would tag the next word."""

    def paintEvent(self, event: QPaintEvent) -> None:
        palette = colours(self.palette())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for chip, area in zip(self.chips, self.areas(), strict=False):
                painter.setPen(QPen(palette.accent, 2) if chip.highlighted else QPen(palette.rule))
                painter.setBrush(palette.paper)
                painter.drawRoundedRect(area, 6, 6)
                rest = area.adjusted(_PADDING, 0, 0, 0)
                pieces = [(chip.key, self.font(), palette.accent)]
                pieces += [
                    (text, self._tag_font, palette.ink)
                    if is_new or not self._is_grid
                    else (text, self.font(), palette.ink if chip.highlighted else palette.quiet)
                    for text, is_new in self._fitting(chip, rest.width() - _PADDING)
                ]
                for text, font, colour in [*pieces, (chip.note, self.font(), palette.quiet)]:
                    if text:
                        painter.setFont(font)
                        painter.setPen(colour)
                        flags = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft
                        painter.drawText(rest, flags | Qt.AlignmentFlag.AlignAbsolute, text)
                        rest.adjust(self._advance(text, font is self._tag_font), 0, 0, 0)

    def _measure(self, text: str, is_bold: bool) -> float:
        font = self._tag_font if is_bold else self.font()
        return QFontMetricsF(font).horizontalAdvance(text) + _GAP

    def _fitting(self, chip: Chip, room: float) -> Sequence[Part]:
        """Where all would not fit, what the word shows already gives way, from the end."""
        parts = list(chip.parts)
        if self._is_grid:
            room -= sum(self._advance(text, False) for text in (chip.key, chip.note, "…"))
            widths = list(starmap(self._advance, parts))
            for n in sorted(range(len(parts)), key=lambda n: (parts[n].is_new, -n)):
                if sum(widths) > room:
                    parts[n], widths[n] = Part("", False), 0
            parts += [Part("…", False)] * (0 in widths)
        return parts
