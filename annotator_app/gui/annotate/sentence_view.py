"""The sentence, large, with each word's tags under it and its neighbours around it."""

from collections.abc import Sequence
from itertools import starmap
from operator import is_
from typing import Final, NamedTuple

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFont,
    QFontMetricsF,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextOption,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QWidget

from annotator_app.corpus.direction import Direction
from annotator_app.corpus.formats.conllu_layers import written_values
from annotator_app.corpus.glossing import Glossing
from annotator_app.corpus.layers import Layer
from annotator_app.gui.annotate.sentence_layout import SentenceLayout
from annotator_app.gui.annotate.word_painter import PADDING, Aside, Emphasis, Look, WordPainter
from annotator_app.gui.common.script import font_fault, in_family, layout_direction, visible
from annotator_app.gui.common.theme import colours
from annotator_app.gui.common.value_text import in_brief
from annotator_app.gui.common.widgets import scaled
from annotator_app.session.editor import Editor
from annotator_app.session.open_sentence import OpenSentence

_MARGIN: Final = 28
_WIDEST: Final = 1100
_CONTEXT_GAP: Final = 22
_CONTEXT_CHARACTERS: Final = 260


class Passage(NamedTuple):
    """Running text above or below the sentence."""

    text: str
    area: QRectF
    right_to_left: bool
    is_translation: bool


class SentenceView(QAbstractScrollArea):
    """A key repaints only the cells that it changes."""

    word_clicked = Signal(int, object)
    """With the layer whose row was hit, if any."""
    menu_requested = Signal(QPoint)
    """For the word that has just been clicked."""
    font_failed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().setSingleStep(24)
        self._sentence: OpenSentence | None = None
        self._direction = Direction.AUTOMATIC
        self._typical_tags: dict[Layer, str] = {}
        self._shown_layers: Sequence[str] = ()
        self._state: Sequence[object] = ()
        self._accepted: set[tuple[int, Layer]] = set()
        self._at_rest: list[dict[Layer, Look]] = []
        self._widths: list[float] = []
        self._characters_met: set[str] = set()
        self.cells: list[dict[Layer, Look]] = []
        self.passages: list[Passage] = []
        self.glossing = Glossing([], [], [], [])
        self.right_to_left = False
        self.words = SentenceLayout([], 0, QRectF(), right_to_left=False)
        self._painter = WordPainter(self.font(), [], [Layer.UPOS], [], right_to_left=False)
        self.set_typeface("", 22)

    def set_typeface(self, family: str, points: int) -> None:
        self._font = in_family(self.font(), family)
        self._font.setPointSize(points)
        self._context_font = scaled(self._font, 0.58)
        self._translation_font = QFont(self._context_font)
        self._translation_font.setItalic(True)
        if self._sentence:
            self._measure(self._sentence)
            self._arrange()

    def present(self, editor: Editor, sentence: OpenSentence, preedit: str) -> None:
        """`preedit` is what an input method is composing."""
        session, layers = editor.session, editor.session.layers
        old, self.cells = self.cells, self._looks_of(sentence)
        direction, shown = session.settings.direction, session.settings.shown_layers
        if (sentence, direction, shown) != (self._sentence, self._direction, self._shown_layers):
            self._sentence, self._direction, self._shown_layers, old = (
                sentence,
                direction,
                shown,
                [],
            )
            self.right_to_left = direction.is_right_to_left(sentence.sentence.words)
            self.glossing = Glossing.of(sentence.sentence.conllu)
            tagsets = {n: sorted(session.tagsets[n], key=len) for n in layers if n.has_tagset}
            self._typical_tags = {n: its[len(its) * 3 // 4] for n, its in tagsets.items() if its}
            self._measure(sentence)
            self._check_font(sentence.sentence.words)
            self.verticalScrollBar().setValue(0)
        has_grown = self._widen([word for word, cell in enumerate(old) if cell != self.cells[word]])
        if preedit or editor.typed is not None:
            is_typo = not (preedit or editor.completions() or sentence.layer.is_free_text)
            emphasis = (
                Emphasis.COMPOSING if preedit else Emphasis.TYPO if is_typo else Emphasis.TYPING
            )
            look = Look(f"{editor.typed or ''}{preedit}", emphasis, False, has_cursor=True)
            self.cells[sentence.cursor][sentence.layer] = look
            if preedit or not sentence.layer.has_tagset:
                has_grown |= self._widen([sentence.cursor])
        if has_grown or not old:
            self._arrange()
            return
        for word, cell in enumerate(self.cells):
            if cell != old[word] or word == sentence.cursor:
                self.viewport().update(self.cell(word).adjusted(-2, -2, 2, 2).toAlignedRect())
        self._reveal(sentence.cursor)

    def _looks_of(self, sentence: OpenSentence) -> list[dict[Layer, Look]]:
        """Most keys change nothing but the cursor, so the rest is kept until it changes."""
        state = sentence.sentence, sentence.proposal, sentence.shown_tags, sentence.first_shown_tags
        is_same = len(self._state) > 0 and all(map(is_, state, self._state))
        if not is_same or sentence.accepted != self._accepted:
            self._state, self._accepted = state, set(sentence.accepted)
            self._at_rest = [
                {layer: Look.of(sentence, word, layer) for layer in sentence.sentence.layers}
                for word in range(len(sentence))
            ]
        cells, (word, layer) = list(self._at_rest), sentence.slot
        cells[word] = cells[word] | {layer: cells[word][layer]._replace(has_cursor=True)}
        return cells

    @property
    def looks(self) -> list[Look]:
        """The row of the cursor."""
        return [cell[self._sentence.layer] for cell in self.cells] if self._sentence else []

    def spoken(self) -> str:
        """The word at the cursor, for a screen reader."""
        assert self._sentence is not None
        words, (at, layer) = self._sentence.sentence.words, self._sentence.slot
        heading = f"{layer.heading} " * (len(self.cells[at]) > 1)
        return (
            f"{words[at]}, {heading}{self.cells[at][layer].spoken}, word {at + 1} of {len(words)}"
        )

    def cell(self, word: int) -> QRectF:
        """Where a word is in the viewport."""
        return self.words.cells[word].translated(0, -self.verticalScrollBar().value())

    def cursor_rectangle(self, ancestor: QWidget) -> QRect:
        """Where the word at the cursor is in a widget that holds this one."""
        cell = self.cell(self._sentence.cursor) if self._sentence else QRectF()
        return cell.toAlignedRect().translated(self.viewport().mapTo(ancestor, QPoint()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (word := self._word_at(event.position())) is not None:
            self.word_clicked.emit(
                word, self._painter.layer_at(self.cell(word), event.position().y())
            )

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self._word_at(QPointF(event.pos())) is not None:
            self.menu_requested.emit(event.globalPos())

    def _word_at(self, point: QPointF) -> int | None:
        return self.words.word_at(point + QPointF(0, self.verticalScrollBar().value()))

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, scrolled = colours(self.palette()), self.verticalScrollBar().value()
        exposed, region = QRectF(event.rect()).translated(0, scrolled), event.region()
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(0, -scrolled)
            for passage in self.passages:
                if passage.area.intersects(exposed):
                    is_translation = passage.is_translation
                    painter.setFont(
                        self._translation_font if is_translation else self._context_font
                    )
                    painter.setPen(
                        palette.wash(palette.ink, 0.8) if is_translation else palette.quiet
                    )
                    option = QTextOption(self._side)
                    option.setTextDirection(layout_direction(passage.right_to_left))
                    painter.drawText(passage.area, passage.text, option)
            for form, words in self.glossing.multiwords:
                for over in self.words.spans(words):
                    if over.adjusted(0, -self._headroom, 0, 0).intersects(exposed):
                        self._painter.paint_bracket(painter, palette, over, visible(form))
            for word in self.words.words_in(exposed.adjusted(-2, -2, 2, 2)):
                if region.intersects(self.cell(word).adjusted(-2, -2, 2, 2).toAlignedRect()):
                    cell = self.words.cells[word]
                    self._painter.paint(painter, palette, cell, word, self.cells[word])
            for first in self.words.first_cells() if self._painter.gutter else ():
                if first.adjusted(-self._painter.gutter, 0, self._painter.gutter, 0).intersects(
                    exposed
                ):
                    self._painter.paint_headings(painter, palette, first)

    @property
    def _side(self) -> Qt.AlignmentFlag:
        side = Qt.AlignmentFlag.AlignRight if self.right_to_left else Qt.AlignmentFlag.AlignLeft
        return side | Qt.AlignmentFlag.AlignAbsolute

    @property
    def _headroom(self) -> float:
        return self._painter.small_height if self.glossing.multiwords else 0

    def _measure(self, sentence: OpenSentence) -> None:
        """Cells have room for most tags and never shrink, so a correction seldom moves a word."""
        words = list(map(visible, sentence.sentence.words))
        layers, asides = list(sentence.layers), self._asides(sentence)
        self._painter = WordPainter(self._font, words, layers, asides, self.right_to_left)
        least = max(starmap(self._painter.room_for_tag, self._typical_tags.items()), default=0)
        self._widths = [max(self._painter.room_for_word(n), least) for n in range(len(words))]
        self._widen(range(len(words)))

    def _asides(self, sentence: OpenSentence) -> list[Aside]:
        """A gloss helps in reading, so it is shown unasked."""
        asides: list[Aside] = []
        for layer in Layer:
            if layer in self._shown_layers and layer is not Layer.GLOSS:
                values = written_values(sentence.sentence.conllu, layer)
                asides.append((layer.heading, [in_brief(layer, value or "") for value in values]))
        is_annotated = Layer.GLOSS in sentence.layers
        asides.append(
            ("", self.glossing.transliterations if is_annotated else self.glossing.glosses)
        )
        edited = [layer.heading for layer in sentence.layers]
        return [(heading, row) for heading, row in asides if any(row) and heading not in edited]

    def _check_font(self, words: Sequence[str]) -> None:
        new = set("".join(words)) - self._characters_met
        self._characters_met |= new
        if fault := font_fault(self._font, new):
            self.font_failed.emit(fault)

    def _widen(self, words: Sequence[int]) -> bool:
        before = sum(self._widths)
        for word in words:
            for layer, look in self.cells[word].items():
                room = self._painter.room_for_tag(layer, look.tag, look.is_unsure)
                self._widths[word] = max(self._widths[word], room)
        return sum(self._widths) > before

    def _arrange(self) -> None:
        if (sentence := self._sentence) is None:
            return
        viewport = self.viewport()
        width = max(min(viewport.width() - 2 * _MARGIN, _WIDEST), 1)
        left = (viewport.width() - width) / 2
        column = QRectF(left + PADDING, 0, width - 2 * PADDING, 0)
        before, after = sentence.neighbours
        if len(before) > _CONTEXT_CHARACTERS:
            before = f"…{before[-_CONTEXT_CHARACTERS:]}"
        if len(after) > _CONTEXT_CHARACTERS:
            after = f"{after[:_CONTEXT_CHARACTERS]}…"

        # Every sentence starts at the same height, so the eye knows where to go.
        self.passages = [above := self._passage(before, column)]
        gutter = self._painter.gutter
        top = max(
            viewport.height() * (0.1 if gutter else 0.24),
            _MARGIN + above.area.height() + _CONTEXT_GAP,
        )
        above.area.moveBottom(top - _CONTEXT_GAP)
        self.words = SentenceLayout(
            self._widths,
            self._painter.height,
            QRectF(left + gutter * (not self.right_to_left), top, max(width - gutter, 1), 0),
            right_to_left=self.right_to_left,
            headroom=self._headroom,
        )
        bottom = self.words.bottom
        below = [
            self._passage(text, column, is_translation=True) for text in self.glossing.translations
        ]
        for passage in [*below, self._passage(after, column)]:
            passage.area.moveTop(bottom + (PADDING if passage.is_translation else _CONTEXT_GAP))
            self.passages.append(passage)
            bottom = passage.area.bottom()
        self.verticalScrollBar().setRange(0, max(round(bottom + PADDING - viewport.height()), 0))
        self.verticalScrollBar().setPageStep(viewport.height())
        self._reveal(sentence.cursor)
        viewport.update()

    def _passage(self, text: str, column: QRectF, *, is_translation: bool = False) -> Passage:
        metrics = QFontMetricsF(self._translation_font if is_translation else self._context_font)
        height = metrics.boundingRect(column, Qt.TextFlag.TextWordWrap, text).height() + 2
        direction = Direction.AUTOMATIC if is_translation else self._direction
        area = QRectF(column.left(), 0, column.width(), height)
        return Passage(text, area, direction.is_right_to_left([text]), is_translation)

    def _reveal(self, word: int) -> None:
        bar, cell = self.verticalScrollBar(), self.words.cells[word]
        lowest = cell.bottom() + _MARGIN - self.viewport().height()
        bar.setValue(round(min(max(bar.value(), lowest), cell.top() - _MARGIN)))
