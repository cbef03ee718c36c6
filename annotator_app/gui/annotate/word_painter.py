"""Measuring and drawing one word's cell: the word, its tag, and any gloss."""

from collections.abc import Sequence
from enum import Enum
from typing import Final, NamedTuple, Self

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen, QTextOption

from annotator_app.gui.common.script import for_tags, layout_direction, runs_right_to_left
from annotator_app.gui.common.theme import Colours
from annotator_app.gui.common.widgets import scaled
from annotator_app.session.open_sentence import OpenSentence

PADDING: Final = 6
_UNSURE_MARK: Final = "~ "
_WIDEST_GLOSS: Final = 14
"""In average characters."""


class Emphasis(Enum):
    """Each has a sign besides its colour, and a name for screen readers."""

    NONE = "", ""
    DOUBTFUL = " ?", "doubtful"
    CHANGED = " •", "changed"
    REDECODED = " »", "tagged afresh"
    TYPING = "|", "being typed"
    COMPOSING = "|", "being composed"
    TYPO = "| ", "no such tag"

    def colour(self, palette: Colours) -> QColor | None:
        return {
            Emphasis.DOUBTFUL: palette.doubt,
            Emphasis.CHANGED: palette.change,
            Emphasis.REDECODED: palette.accent,
            Emphasis.TYPING: palette.accent,
            Emphasis.COMPOSING: palette.accent,
            Emphasis.TYPO: palette.fault,
        }.get(self)


class Look(NamedTuple):
    """All of a cell that can change while its sentence is open."""

    tag: str
    emphasis: Emphasis
    is_unsure: bool
    has_cursor: bool

    @classmethod
    def of(cls, sentence: OpenSentence, word: int) -> Self:
        emphasis = Emphasis.NONE
        if sentence.is_changed(word):
            emphasis = Emphasis.CHANGED
        elif sentence.is_redecoded(word):
            emphasis = Emphasis.REDECODED
        elif sentence.is_doubtful(word):
            emphasis = Emphasis.DOUBTFUL
        tag = sentence.sentence.tags[word] or sentence.proposal.tags[word] or ""
        return cls(tag, emphasis, sentence.sentence.unsure[word], word == sentence.cursor)

    @property
    def text(self) -> str:
        return f"{_UNSURE_MARK * self.is_unsure}{self.tag}{self.emphasis.value[0]}".strip()

    @property
    def spoken(self) -> str:
        parts = self.tag or "no tag", self.emphasis.value[1], "unsure" * self.is_unsure
        return ", ".join(filter(None, parts))


class WordPainter:
    """For one sentence in one font."""

    def __init__(
        self, font: QFont, words: Sequence[str], glosses: Sequence[str], right_to_left: bool
    ) -> None:
        self._words, self._glosses, self._right_to_left = words, glosses, right_to_left
        self._word_font, self._small_font = font, scaled(font, 0.5)
        self._tag_font = for_tags(scaled(QFont(QFont().family(), font.pointSize()), 0.5))
        self._marked_font = scaled(self._tag_font, 1, bold=True)
        self._word_metrics, self._tag_metrics = (
            QFontMetricsF(font),
            QFontMetricsF(self._marked_font),
        )
        self._small_metrics = QFontMetricsF(self._small_font)
        # The ink of stacked marks, or of a script from another font, can pass the font's own box.
        ink, usual = (
            self._word_metrics.tightBoundingRect(" ".join(words)),
            self._word_metrics.height(),
        )
        self._ascent = max(self._word_metrics.ascent() + 0.15 * usual, PADDING / 2 - ink.top())
        descent = max(self._word_metrics.descent() + 0.15 * usual, PADDING / 2 + ink.bottom())
        self._word_height = self._ascent + descent
        self._tag_height = self._tag_metrics.height() + PADDING
        self.small_height = self._small_metrics.height() * 1.25
        self.height = self._word_height + self._tag_height + PADDING
        self.height += self.small_height * any(glosses)

    def room_for_word(self, word: int) -> float:
        most = _WIDEST_GLOSS * self._small_metrics.averageCharWidth()
        gloss = min(self._small_metrics.horizontalAdvance(self._glosses[word]), most)
        return max(self._word_metrics.horizontalAdvance(self._words[word]), gloss) + 2 * PADDING

    def room_for_tag(self, tag: str, is_unsure: bool = False) -> float:
        widest = Look(tag, Emphasis.CHANGED, is_unsure, has_cursor=False)
        return self._tag_metrics.horizontalAdvance(widest.text) + 3 * PADDING

    def paint(
        self, painter: QPainter, palette: Colours, cell: QRectF, word: int, look: Look
    ) -> None:
        if look.has_cursor:
            painter.setPen(QPen(palette.accent, 2))
            painter.setBrush(palette.wash(palette.accent, 0.08))
            painter.drawRoundedRect(cell, 8, 8)
        self._paint_word(painter, palette, cell, self._words[word])
        area = QRectF(cell.left(), cell.top() + self._word_height, cell.width(), self._tag_height)
        self._paint_tag(painter, palette, area, look)
        if gloss := self._glosses[word]:
            area = QRectF(area.left(), area.bottom(), area.width(), self.small_height)
            self._paint_small(painter, palette, area, gloss, in_right_to_left=False)

    def paint_bracket(self, painter: QPainter, palette: Colours, over: QRectF, form: str) -> None:
        """Over the words of a multiword token that share a line."""
        left, right, top = over.left() + PADDING, over.right() - PADDING, over.top()
        painter.setPen(QPen(palette.quiet, 1))
        corners = (left, top - 1), (left, top - 5), (right, top - 5), (right, top - 1)
        painter.drawPolyline([QPointF(*corner) for corner in corners])
        area = QRectF(over.left(), top - 5 - self.small_height, over.width(), self.small_height)
        self._paint_small(painter, palette, area, form, in_right_to_left=self._right_to_left)

    def _paint_word(self, painter: QPainter, palette: Colours, cell: QRectF, word: str) -> None:
        """On a baseline, which words from different fonts would not share if they were centred."""
        # Only a word that is wider than the whole line is cut.
        shown = self._word_metrics.elidedText(word, Qt.TextElideMode.ElideMiddle, cell.width())
        width = self._word_metrics.horizontalAdvance(shown)
        left = cell.center().x() - width / 2
        if " " in word:  # Or it would look like two.
            painter.setPen(QPen(palette.rule, 1.5))
            y = cell.top() + self._word_height - PADDING
            painter.drawLine(QPointF(left, y), QPointF(left + width, y))
        painter.setFont(self._word_font)
        painter.setPen(palette.ink)
        painter.setLayoutDirection(layout_direction(runs_right_to_left(word, self._right_to_left)))
        painter.drawText(QPointF(left, cell.top() + self._ascent), shown)

    def _paint_tag(self, painter: QPainter, palette: Colours, area: QRectF, look: Look) -> None:
        colour = look.emphasis.colour(palette) or (palette.doubt if look.is_unsure else None)
        painter.setFont(self._marked_font if colour else self._tag_font)
        if colour:
            width = self._tag_metrics.horizontalAdvance(look.text) + 2 * PADDING
            inset = max(area.width() - width, 0) / 2
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(palette.wash(colour))
            painter.drawRoundedRect(area.adjusted(inset, 0, -inset, 0), 5, 5)
        painter.setPen(colour or palette.wash(palette.ink, 0.75))
        if look.emphasis is Emphasis.COMPOSING:
            (font := QFont(self._marked_font)).setUnderline(True)
            painter.setFont(font)
        painter.drawText(area, look.text, _centred(right_to_left=False))

    def _paint_small(
        self,
        painter: QPainter,
        palette: Colours,
        area: QRectF,
        text: str,
        *,
        in_right_to_left: bool,
    ) -> None:
        painter.setFont(self._small_font)
        painter.setPen(palette.quiet)
        shown = self._small_metrics.elidedText(text, Qt.TextElideMode.ElideRight, area.width() - 2)
        option = _centred(runs_right_to_left(text, in_right_to_left))
        painter.drawText(area.adjusted(0, -PADDING, 0, PADDING), shown, option)


def _centred(right_to_left: bool) -> QTextOption:
    option = QTextOption(Qt.AlignmentFlag.AlignCenter)
    option.setTextDirection(layout_direction(right_to_left))
    option.setWrapMode(QTextOption.WrapMode.NoWrap)
    return option
