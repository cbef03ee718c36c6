"""Help: the guide, which needs no network, and what the program is."""

import re
from collections.abc import Iterator
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Final

from PySide6.QtCore import Qt, QUrl, qVersion
from PySide6.QtGui import (
    QGuiApplication,
    QImage,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextTable,
)
from PySide6.QtWidgets import (
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QMessageBox,
    QTextBrowser,
    QVBoxLayout,
    QWidget,
)

from annotator_app import DISTRIBUTION, NAME
from annotator_app.files.user_folders import FOLDERS
from annotator_app.gui.common.form_dialog import FormDialog
from annotator_app.gui.common.theme import colours
from annotator_app.gui.common.widgets import message_box, scaled

_CONTENTS: Final = "README.md"
_LINK: Final = re.compile(r"\[([^]]+)]\(([^)]+)\)")
_BESIDE_A_PICTURE: Final = 64
"""Pixels for the margins and a scroll bar."""


def manual_folder() -> Path:
    """An installation has a copy of the guide. A checkout has the guide itself."""
    resources = Path(str(files("resources")))
    copy = resources / "manual"
    return copy if copy.is_dir() else resources.parent / "docs" / "guide"


def page_titles() -> dict[str, str]:
    """By file name: the page of contents, and then the pages that it lists."""
    contents = (manual_folder() / _CONTENTS).read_text("utf-8")
    return {_CONTENTS: "Contents"} | {name: title for title, name in _LINK.findall(contents)}


def anchor_of(heading: str) -> str:
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


class ManualDialog(FormDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Manual", "Close")
        self.go.hide()  # Enter is for searching.
        self.cancel.setText("Close")
        self.contents, self.page = QListWidget(), _Page(openLinks=False)
        titles = page_titles()
        self._names = list(titles)
        self.contents.addItems(list(titles.values()))
        self.contents.setSpacing(3)
        self.contents.setAccessibleName("Pages")
        self.query = QLineEdit(placeholderText="Find in the manual", clearButtonEnabled=True)
        self.page.setFont(scaled(self.font(), 1.1))
        side, row = QVBoxLayout(), QHBoxLayout()
        side.addWidget(self.query)
        side.addWidget(self.contents)
        row.addLayout(side, 1)
        row.addWidget(self.page, 4)
        self.body.insertLayout(0, row, 1)
        self.contents.currentRowChanged.connect(lambda row: self.page.turn_to(self._names[row]))
        self.page.anchorClicked.connect(self._follow)
        self.query.returnPressed.connect(self._find_next)
        self.contents.setCurrentRow(0)
        self.query.setFocus()
        self.resize(parent.window().size() * 0.94)

    def _follow(self, link: QUrl) -> None:
        if link.path():
            self.contents.setCurrentRow(self._names.index(link.path()))
        self.page.show_section(link.fragment())

    def _find_next(self) -> None:
        """On this page, and then on those after it."""
        for _ in range(len(self._names) + 1):
            if self.page.find(self.query.text()) or not self.query.text():
                return
            self.contents.setCurrentRow((self.contents.currentRow() + 1) % len(self._names))
        self.contents.setCurrentRow((self.contents.currentRow() - 1) % len(self._names))
        self.query.selectAll()


class _Page(QTextBrowser):
    def turn_to(self, name: str) -> None:
        text = (manual_folder() / name).read_text("utf-8")
        self.document().setDocumentMargin(18)
        self.setMarkdown(text)
        for frame in self.document().rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                style = frame.format()
                style.setBorderBrush(colours(self.palette()).rule)
                style.setBorderStyle(style.BorderStyle.BorderStyle_Solid)
                style.setCellPadding(5)
                style.setTopMargin(8)
                style.setBottomMargin(8)
                frame.setFormat(style)
        self._space_headings()
        self._colour_links()
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def show_section(self, anchor: str) -> None:
        for block in self._blocks():
            if block.blockFormat().headingLevel() and anchor_of(block.text()) == anchor:
                top = self.document().documentLayout().blockBoundingRect(block).top()
                self.verticalScrollBar().setValue(round(top))

    def _space_headings(self) -> None:
        for block in self._blocks():
            if (style := block.blockFormat()).headingLevel() > 1:
                style.setTopMargin(22)
                QTextCursor(block).setBlockFormat(style)

    def _colour_links(self) -> None:
        """Qt's own blue cannot be read on a dark page."""
        (style := QTextCharFormat()).setForeground(colours(self.palette()).accent)
        for block in self._blocks():
            for run in (run for run in block.textFormats() if run.format.isAnchor()):
                (cursor := QTextCursor(block)).setPosition(start := block.position() + run.start)
                cursor.setPosition(start + run.length, QTextCursor.MoveMode.KeepAnchor)
                cursor.mergeCharFormat(style)

    def _blocks(self) -> Iterator[QTextBlock]:
        return map(self.document().findBlockByNumber, range(self.document().blockCount()))

    def loadResource(self, kind: int, name: QUrl | str) -> QImage | None:
        if kind != QTextDocument.ResourceType.ImageResource:
            return None
        picture = QImage(str(manual_folder() / QUrl(name).path()))
        # Left to itself, Qt shrinks a picture by dropping pixels, which garbles the text in it.
        width = min(picture.width(), self.viewport().width() - _BESIDE_A_PICTURE)
        ratio, smoothly = self.devicePixelRatio(), Qt.TransformationMode.SmoothTransformation
        picture = picture.scaledToWidth(round(width * ratio), smoothly)
        picture.setDevicePixelRatio(ratio)
        return picture


def about_box(parent: QWidget) -> QMessageBox:
    box = message_box(parent, f"{NAME} {version(DISTRIBUTION)}")
    box.setWindowTitle(f"About {NAME}")
    box.setIconPixmap(QGuiApplication.windowIcon().pixmap(64))
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.setInformativeText(
        "Part-of-speech annotation that serves the sentence most worth your time, "
        "after Haertel and others (2008, 2015).\n\n"
        f"It is under the MIT licence, and uses Qt {qVersion()} under the LGPL.\n\n"
        f"The log of errors is in {FOLDERS.user_log_dir}."
    )
    return box
