"""Choosing one of hundreds of tags: by searching, or by changing one part of another."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QApplication,
    QDialogButtonBox,
    QHeaderView,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from annotator_app.corpus.tags.categories import described
from annotator_app.corpus.tags.tag_parts import structure_of
from annotator_app.corpus.tags.tagset import Tag, Tagset, composed
from annotator_app.gui.common.form_dialog import FormDialog
from annotator_app.gui.common.script import for_tags
from annotator_app.gui.common.widgets import (
    Choice,
    button,
    menu_text,
    plain_label,
    scaled,
    sentence_case,
)

_FOR_THE_LIST = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class TagList(QTreeWidget):
    """The tags that match a search. The arrow keys move in it from the search field too."""

    def __init__(self, tagset: Tagset) -> None:
        super().__init__()
        self.setRootIsDecorated(False)
        self.setAlternatingRowColors(True)
        self.setUniformRowHeights(True)
        self.tagset = tagset
        self.setHeaderLabels([field.capitalize() for field in Tag._fields])
        self.setAccessibleName("Tags")
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.setColumnWidth(2, 150)
        self.setColumnWidth(3, 44)
        self.search = QLineEdit(placeholderText="A name, or words of a description")
        self.search.textChanged.connect(lambda: self.fill())
        self.search.installEventFilter(self)
        self.fill()

    def chosen(self) -> str | None:
        return item.text(0) if (item := self.currentItem()) else None

    def fill(self, chosen: str | None = None) -> None:
        names, font = (
            self.tagset.search(self.search.text()),
            for_tags(scaled(self.font(), 1, bold=True)),
        )
        items = [QTreeWidgetItem(list(self.tagset.tags[name])) for name in names]
        for name, item in zip(names, items, strict=True):
            item.setText(1, item.text(1) or described(name, self.tagset.categories))
            item.setFont(0, font)
        self.clear()
        self.addTopLevelItems(items)
        self.resizeColumnToContents(0)
        if items:
            self.setCurrentItem(items[names.index(chosen) if chosen in names else 0])

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_press = event.type() is QEvent.Type.KeyPress
        if is_press and isinstance(event, QKeyEvent) and event.key() in _FOR_THE_LIST:
            return QApplication.sendEvent(self, event)
        return super().eventFilter(watched, event)


class FindTagDialog(FormDialog):
    def __init__(self, parent: QWidget, title: str, tagset: Tagset, query: str = "") -> None:
        super().__init__(parent, title, "Choose")
        self.tags = TagList(tagset)
        self.form.addRow("&Search", self.tags.search)
        self.body.insertWidget(1, self.tags, 1)
        self.tags.currentItemChanged.connect(lambda item, _: self.go.setEnabled(item is not None))
        self.tags.itemDoubleClicked.connect(self.accept)
        self.tags.search.setText(query)
        self.tags.search.setFocus()
        self.resize(700, 460)


def find_tag(parent: QWidget, title: str, tagset: Tagset, query: str = "") -> str | None:
    dialog = FindTagDialog(parent, title, tagset, query)
    return dialog.tags.chosen() if dialog.ask() else None


class PartsDialog(FormDialog):
    """A combination that the tagset does not allow can be added, but never by Enter alone."""

    def __init__(self, parent: QWidget, tagset: Tagset, tag: str) -> None:
        super().__init__(parent, f"Change a part of {tag}", "Use")
        self._tagset, self._structure = tagset, structure_of(tagset.names, tagset.categories)
        self._own = self._structure.split(tag)
        self.slots: dict[str, Choice[str]] = {}
        for slot, values in self._structure.values().items():
            meanings = {value: self._structure.meaning_of(slot, value) for value in values}
            titles = {v: composed(f"{v}  {meaning}".strip()) for v, meaning in meanings.items()}
            choice = self.slots[slot] = Choice({"": "- none", **titles})
            choice.select(self._own.get(slot, ""))
            choice.currentIndexChanged.connect(self._check)
            name = menu_text(self._structure.name_of(slot))
            numbered = f"&{slot}  {name}" if name else f"Part &{slot}"
            self.form.addRow(numbered if slot.isdecimal() else name, choice)
        self.outcome, self.remark = plain_label(), plain_label(quiet=True, wrap=True)
        self.outcome.setFont(for_tags(scaled(self.font(), 1.5, bold=True)))
        self.form.addRow("Tag", self.outcome)
        self.form.addRow("", self.remark)
        self.add = button("&Add it to the tagset, and use it", self.accept)
        self.buttons.addButton(self.add, QDialogButtonBox.ButtonRole.ActionRole)
        next(iter(self.slots.values())).setFocus()
        self._check()

    def tag(self) -> str:
        values = {slot: choice.value() for slot, choice in self.slots.items()}
        return self._structure.tag_of({slot: value for slot, value in values.items() if value})

    def _check(self) -> None:
        name = self.tag()
        fault = self._tagset.fault_of(Tag(name))
        is_allowed = name in self._tagset or (self._tagset.allows(name) and not fault)
        self.outcome.setText(name)
        remark = sentence_case(fault or "the tagset has no such tag")
        self.remark.setText(self._tagset.explanation(name) if is_allowed else remark)
        self.go.setEnabled(is_allowed)
        self.add.setEnabled(not (fault or is_allowed))
