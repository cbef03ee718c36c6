"""The sentence, large, with each tag under its word and its neighbours around it."""

from typing import Final

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QTextOption,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from annotator_app.corpus.direction import is_right_to_left
from annotator_app.gui.sentence_layout import SentenceLayout
from annotator_app.gui.theme import Colours, colours
from annotator_app.gui.widgets import scaled
from annotator_app.session.editor import Editor
from annotator_app.session.open_sentence import OpenSentence

_MARGIN: Final = 28
_WIDEST: Final = 1100
_PADDING: Final = 6
_CONTEXT_GAP: Final = 22
_CONTEXT_CHARACTERS: Final = 260
_DOUBT_MARK: Final = " ?"
_CHANGE_MARK: Final = " •"


class SentenceView(QAbstractScrollArea):
    word_clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().setSingleStep(24)
        self._sentence: OpenSentence | None = None
        self._typed: str | None = None
        self._is_typo = False
        self._typical_tag = ""
        self._widths: list[float] = []
        self._context: list[tuple[str, QRectF]] = []
        self.right_to_left = False
        self.words = SentenceLayout([], 0, QRectF(), right_to_left=False)
        self.set_text_size(22)

    def set_text_size(self, points: int) -> None:
        self._word_font = QFont(self.font())
        self._word_font.setPointSize(points)
        self._tag_font = scaled(self._word_font, 0.5)
        self._marked_font = scaled(self._word_font, 0.5, bold=True)
        self._context_font = scaled(self._word_font, 0.58)
        # Room for marks stacked above and below, and for scripts taller than the main font.
        self._word_height = QFontMetricsF(self._word_font).height() * 1.3
        self._tag_height = QFontMetricsF(self._tag_font).height() + _PADDING
        self._widths = []
        self._arrange()

    def present(self, editor: Editor, sentence: OpenSentence) -> None:
        if sentence is not self._sentence:
            self._sentence, self._widths = sentence, []
            self.right_to_left = is_right_to_left("".join(sentence.sentence.words))
            lengths = sorted(editor.session.loop.tagset, key=len)
            self._typical_tag = lengths[len(lengths) * 3 // 4]
            self.verticalScrollBar().setValue(0)
        self._typed = editor.typed
        self._is_typo = editor.typed is not None and not editor.completions()
        self._arrange()

    def cell(self, word: int) -> QRectF:
        """Where a word is in the viewport."""
        return self.words.cells[word].translated(0, -self.verticalScrollBar().value())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        point.setY(point.y() + self.verticalScrollBar().value())
        if (word := self.words.word_at(point)) is not None:
            self.word_clicked.emit(word)

    def paintEvent(self, event: QPaintEvent) -> None:
        if (sentence := self._sentence) is None:
            return
        palette, scrolled = colours(self.palette()), self.verticalScrollBar().value()
        visible = QRectF(event.rect()).translated(0, scrolled)
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(0, -scrolled)
            painter.setFont(self._context_font)
            painter.setPen(palette.quiet)
            for text, area in self._context:
                painter.drawText(area, text, _option(is_right_to_left(text), wrapped=True))
            painter.setPen(QPen(palette.accent, 2))
            painter.setBrush(palette.wash(palette.accent, 0.08))
            painter.drawRoundedRect(self.words.cells[sentence.cursor], 8, 8)
            for word, (cell, tag) in enumerate(zip(self.words.cells, sentence.tags, strict=True)):
                if cell.intersects(visible):
                    self._paint_word(painter, palette, cell, sentence.sentence.words[word])
                    self._paint_tag(painter, palette, cell, sentence, word, tag)

    def _arrange(self) -> None:
        if (sentence := self._sentence) is None:
            return
        self._measure(sentence)
        viewport = self.viewport()
        width = max(min(viewport.width() - 2 * _MARGIN, _WIDEST), 1)
        left = (viewport.width() - width) / 2
        before, after = sentence.neighbours
        if len(before) > _CONTEXT_CHARACTERS:
            before = f"…{before[-_CONTEXT_CHARACTERS:]}"
        if len(after) > _CONTEXT_CHARACTERS:
            after = f"{after[:_CONTEXT_CHARACTERS]}…"

        # Every sentence starts at the same height, so the eye knows where to go.
        text_left, text_width = left + _PADDING, width - 2 * _PADDING
        above = self._context_height(before, text_width)
        top = max(viewport.height() * 0.24, _MARGIN + above + _CONTEXT_GAP)
        self.words = SentenceLayout(
            self._widths,
            self._word_height + self._tag_height + _PADDING,
            QRectF(left, top, width, 0),
            right_to_left=self.right_to_left,
        )
        below = self._context_height(after, text_width)
        self._context = [
            (before, QRectF(text_left, top - _CONTEXT_GAP - above, text_width, above)),
            (after, QRectF(text_left, self.words.bottom + _CONTEXT_GAP, text_width, below)),
        ]
        self._scroll_to(self.words.cells[sentence.cursor], self._context[1][1].bottom() + _PADDING)
        viewport.update()

    def _measure(self, sentence: OpenSentence) -> None:
        """Cells have room for most tags and never shrink, so a correction seldom moves a word."""
        tags, words = QFontMetricsF(self._marked_font), QFontMetricsF(self._word_font)

        def room_for(tag: str | None) -> float:
            return tags.horizontalAdvance(f"{tag or ''}{_CHANGE_MARK}") + 3 * _PADDING

        if not self._widths:
            least = room_for(self._typical_tag)
            self._widths = [
                max(words.horizontalAdvance(word) + 2 * _PADDING, least, room_for(tag))
                for word, tag in zip(sentence.sentence.words, sentence.tags, strict=True)
            ]
        for word, tag in enumerate(sentence.sentence.tags):
            if tag:
                self._widths[word] = max(self._widths[word], room_for(tag))

    def _context_height(self, text: str, width: float) -> float:
        area, flags = QRectF(0, 0, width, 0), Qt.TextFlag.TextWordWrap
        return QFontMetricsF(self._context_font).boundingRect(area, flags, text).height() + 2

    def _scroll_to(self, cell: QRectF, bottom: float) -> None:
        bar, height = self.verticalScrollBar(), self.viewport().height()
        bar.setRange(0, max(round(bottom - height), 0))
        bar.setPageStep(height)
        lowest, highest = cell.bottom() + _MARGIN - height, cell.top() - _MARGIN
        bar.setValue(round(min(max(bar.value(), lowest), highest)))

    def _paint_word(self, painter: QPainter, palette: Colours, cell: QRectF, word: str) -> None:
        painter.setFont(self._word_font)
        painter.setPen(palette.ink)
        # Only a word that is wider than the whole line is cut.
        shown = painter.fontMetrics().elidedText(
            word, Qt.TextElideMode.ElideMiddle, int(cell.width())
        )
        area = QRectF(cell.left(), cell.top(), cell.width(), self._word_height)
        painter.drawText(area.adjusted(0, -20, 0, 20), shown, _option(self.right_to_left))

    def _paint_tag(
        self,
        painter: QPainter,
        palette: Colours,
        cell: QRectF,
        sentence: OpenSentence,
        word: int,
        tag: str | None,
    ) -> None:
        area = QRectF(cell.left(), cell.top() + self._word_height, cell.width(), self._tag_height)
        mark: QColor | None = None
        text = tag or ""
        if word == sentence.cursor and self._typed is not None:
            text, mark = f"{self._typed}|", palette.fault if self._is_typo else palette.accent
        elif sentence.is_changed(word):
            text, mark = text + _CHANGE_MARK, palette.change
        elif sentence.is_doubtful(word):
            text, mark = (text + _DOUBT_MARK).strip(), palette.doubt
        painter.setFont(self._marked_font if mark else self._tag_font)
        if mark:
            width = min(painter.fontMetrics().horizontalAdvance(text) + 2 * _PADDING, area.width())
            inset = (area.width() - width) / 2
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(palette.wash(mark))
            painter.drawRoundedRect(area.adjusted(inset, 0, -inset, 0), 5, 5)
        painter.setPen(mark or palette.wash(palette.ink, 0.75))
        painter.drawText(area, text, _option(right_to_left=False))


def _option(right_to_left: bool, *, wrapped: bool = False) -> QTextOption:
    option = QTextOption(Qt.AlignmentFlag.AlignLeading if wrapped else Qt.AlignmentFlag.AlignCenter)
    directions = Qt.LayoutDirection
    option.setTextDirection(directions.RightToLeft if right_to_left else directions.LeftToRight)
    option.setWrapMode(QTextOption.WrapMode.WordWrap if wrapped else QTextOption.WrapMode.NoWrap)
    return option
