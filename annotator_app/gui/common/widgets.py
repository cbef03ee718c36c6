"""Standard widgets, set up so that users' text is never read as markup."""

import html
from collections.abc import Callable, Mapping
from typing import Generic, TypeVar

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QFont, QPalette
from PySide6.QtWidgets import QComboBox, QLabel, QMessageBox, QPushButton, QWidget

from annotator_app import NAME

_Value = TypeVar("_Value")


def plain_label(text: str = "", *, quiet: bool = False, wrap: bool = False) -> QLabel:
    label = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    if quiet:
        label.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return label


def plain_tooltip(text: str) -> str:
    return f"<qt>{html.escape(text)}</qt>"


def menu_text(text: str) -> str:
    """In a menu or on a button, & would mark a mnemonic."""
    return text.replace("&", "&&")


def sentence_case(fault: str) -> str:
    return f"{fault[0].upper()}{fault[1:]}."


def scaled(font: QFont, factor: float, *, bold: bool = False) -> QFont:
    font = QFont(font)
    font.setPointSizeF(font.pointSizeF() * factor)
    font.setBold(bold)
    return font


def button(text: str, on_click: Callable[[], object], *, focusable: bool = True) -> QPushButton:
    widget = QPushButton(text, autoDefault=False)
    widget.clicked.connect(lambda: on_click())
    if not focusable:
        widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return widget


def message_box(parent: QWidget, text: str) -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.Warning, NAME, text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


class Choice(QComboBox, Generic[_Value]):
    """A combo box of Python values, which Qt's own item data would convert."""

    def __init__(self, titles: Mapping[_Value, str]) -> None:
        super().__init__()
        self._values: list[_Value] = []
        for value, title in titles.items():
            self.add(value, title)

    def add(self, value: _Value, title: str) -> None:
        self._values.append(value)
        self.addItem(title)

    def offer(self, titles: Mapping[_Value, str]) -> None:
        """In place of the old ones, quietly. What is chosen stays, if it is among them."""
        if list(titles) != self._values:
            chosen = self._values[self.currentIndex() :][:1]
            with QSignalBlocker(self):
                self.clear()
                self._values = list(titles)
                self.addItems(list(titles.values()))
                if chosen and chosen[0] in titles:
                    self.select(chosen[0])

    def value(self) -> _Value:
        return self._values[self.currentIndex()]

    def select(self, value: _Value) -> None:
        self.setCurrentIndex(self._values.index(value))
