"""The tags on offer for the word at the cursor: the model's alternatives, or completions."""

from typing import Final, NamedTuple

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QFontMetricsF, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from annotator_app.gui.common.script import for_tags
from annotator_app.gui.common.theme import colours
from annotator_app.gui.common.widgets import scaled
from annotator_app.session.editor import Editor
from annotator_app.session.open_sentence import OpenSentence

_PADDING: Final = 10
_GAP: Final = 6
_N_COMPLETIONS: Final = 7


class Chip(NamedTuple):
    tag: str
    key: str
    note: str
    highlighted: bool


class ChoiceBar(QWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._tag_font = for_tags(scaled(self.font(), 1.15, bold=True))
        self.setFixedHeight(round(QFontMetricsF(self._tag_font).height() * 2))
        self.chips: list[Chip] = []

    def present(self, editor: Editor, sentence: OpenSentence | None) -> None:
        old = self.chips
        if sentence is None:
            self.chips = []
        elif editor.typed is None:
            shown, keys = sentence.tags[sentence.cursor], editor.session.tagset.by_key
            self.chips = [
                Chip(
                    tag,
                    "" if str(number) in keys else str(number),
                    f"{chance:.0%}" if chance >= 0.005 else "",
                    tag == shown,
                )
                for number, (tag, chance) in enumerate(sentence.alternatives, 1)
            ]
        else:
            completions = editor.completions()
            widest = QFontMetricsF(self._tag_font).horizontalAdvance(
                max(completions, key=len, default="")
            )
            room = self.width() - self.fontMetrics().horizontalAdvance("Space") - 2 * _GAP
            size = min(max(int(room // (widest + 2 * _PADDING + _GAP)), 1), _N_COMPLETIONS)
            first = editor.highlighted - editor.highlighted % size
            page = completions[first : first + size]
            self.chips = [
                Chip(tag, "", "Space" if n == editor.highlighted else "", n == editor.highlighted)
                for n, tag in enumerate(page, first)
            ]
        if self.chips != old:
            self.update()

    def areas(self) -> list[QRectF]:
        """Where each chip is, as far as they fit."""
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
        for chip, area in zip(self.chips, self.areas(), strict=False):
            if area.contains(event.position()) and event.button() is Qt.MouseButton.LeftButton:
                self.chosen.emit(chip.tag)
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
                for text, font, colour in (
                    (chip.key, self.font(), palette.accent),
                    (chip.tag, self._tag_font, palette.ink),
                    (chip.note, self.font(), palette.quiet),
                ):
                    if text:
                        painter.setFont(font)
                        painter.setPen(colour)
                        painter.drawText(rest, Qt.AlignmentFlag.AlignVCenter, text)
                        rest.adjust(QFontMetricsF(font).horizontalAdvance(text) + _GAP, 0, 0, 0)
