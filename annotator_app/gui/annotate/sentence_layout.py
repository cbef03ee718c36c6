"""Where each word of a sentence goes."""

from collections.abc import Sequence
from functools import reduce
from itertools import groupby
from typing import Final

from PySide6.QtCore import QPointF, QRectF

_GAP: Final = 4
_LINE_GAP: Final = 10


class SentenceLayout:
    """A cell for each word, wrapped into lines in reading order."""

    def __init__(
        self,
        widths: Sequence[float],
        cell_height: float,
        area: QRectF,
        *,
        right_to_left: bool,
        headroom: float = 0,
    ) -> None:
        """`headroom` is left free above each line."""
        self.cells: list[QRectF] = []
        self._lines: list[int] = []
        used, line = 0.0, 0
        for width in (min(width, area.width()) for width in widths):
            if used and used + width > area.width():
                used, line = 0.0, line + 1
            x = area.right() - used - width if right_to_left else area.left() + used
            y = area.top() + headroom + line * (headroom + cell_height + _LINE_GAP)
            self.cells.append(QRectF(x, y, width, cell_height))
            self._lines.append(line)
            used += width + _GAP
        self.bottom = self.cells[-1].bottom() if self.cells else area.top()

    def word_at(self, point: QPointF) -> int | None:
        return next((word for word, cell in enumerate(self.cells) if cell.contains(point)), None)

    def words_in(self, area: QRectF) -> list[int]:
        return [word for word, cell in enumerate(self.cells) if cell.intersects(area)]

    def first_cells(self) -> list[QRectF]:
        """Of each line."""
        return [
            self.cells[next(run)]
            for _, run in groupby(range(len(self.cells)), self._lines.__getitem__)
        ]

    def spans(self, words: range) -> list[QRectF]:
        """What some neighbours cover of each line that they are on."""
        lines = groupby(words, self._lines.__getitem__)
        return [reduce(QRectF.united, (self.cells[word] for word in run)) for _, run in lines]

    def word_across(self, word: int, lines: int) -> int:
        """The nearest word on a line above or below; the same word if there is no such line."""
        x, line = self.cells[word].center().x(), self._lines[word] + lines
        others = (other for other, its_line in enumerate(self._lines) if its_line == line)
        return min(others, key=lambda other: abs(self.cells[other].center().x() - x), default=word)
