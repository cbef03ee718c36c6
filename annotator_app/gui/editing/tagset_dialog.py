"""The tagset editor, with the lexicon."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QHBoxLayout, QPushButton, QWidget

from annotator_app.corpus.tags.lexicon import read_layered_lexicon
from annotator_app.corpus.tags.tagset import Tag, Tagset, load_tagset, save_tagset
from annotator_app.gui.common.file_pickers import choose_output
from annotator_app.gui.common.keys import Keymap
from annotator_app.gui.common.undoable_dialog import UndoableDialog
from annotator_app.gui.common.widgets import Choice, button, plain_label
from annotator_app.gui.editing.tag_dialog import TagDialog
from annotator_app.gui.editing.tag_pickers import TagList, find_tag
from annotator_app.session.editing.tagset_editing import TagsetEdits
from annotator_app.session.session import Session
from annotator_app.wording import counted


class TagsetDialog(UndoableDialog):
    def __init__(self, parent: QWidget, session: Session, keymap: Keymap) -> None:
        super().__init__(parent, "Tagset", session, keymap)
        self.layer = Choice({n: n.heading for n in session.layers if n.has_tagset})
        if session.current and session.current.layer.has_tagset:
            self.layer.select(session.current.layer)
        self.layer.currentIndexChanged.connect(self.refresh)
        self.tags, self.lexicon = TagList(Tagset()), plain_label(quiet=True)
        self.form.addRow("La&yer", self.layer)
        self.form.setRowVisible(self.layer, self.layer.count() > 1)
        self.form.addRow("&Search", self.tags.search)
        self._need_a_tag = [
            self._button("&Edit or rename…", self._edit),
            self._button("&Merge into…", self._merge),
            self._button("&Remove", self._remove),
        ]
        self._need_a_tag[0].setDefault(True)
        self._drop = self._button("&Drop it", self._drop_lexicon)
        tags, lexicon = QHBoxLayout(), QHBoxLayout()
        for widget in (
            self._button("&Add…", self._add),
            *self._need_a_tag,
            self._button("Add from a &file…", self._adopt),
            self._button("Sa&ve as CSV…", self._save),
        ):
            widget.setEnabled(self.layer.count() > 0)
            tags.addWidget(widget)
        tags.insertStretch(len(self._need_a_tag) + 1)
        lexicon.addWidget(self.lexicon, 1)
        lexicon.addWidget(self._button("Load a &lexicon…", self._load_lexicon))
        lexicon.addWidget(self._drop)
        self.body.insertWidget(1, self.tags, 1)
        self.body.insertLayout(2, tags)
        self.body.insertLayout(3, lexicon)
        self.tags.currentItemChanged.connect(self._enable)
        self.tags.itemDoubleClicked.connect(self._need_a_tag[0].click)
        self.tags.search.setFocus()
        self.resize(820, 580)
        self._follow: str | None = None
        self.refresh()

    def refresh(self) -> None:
        self.tags.tagset = self._edits.tagset if self.layer.count() else Tagset()
        self.tags.fill(self._follow or self.tags.chosen())
        self._follow = None
        name, n_words = self.session.corpus.lexicon_size()
        about = f"Lexicon: {name}, {counted(n_words, 'word')}" if n_words else "No lexicon"
        self.lexicon.setText(about)
        self._drop.setEnabled(n_words > 0)
        self._enable()

    @property
    def _edits(self) -> TagsetEdits:
        return self.session.tagset_edits.of(self.layer.value())

    @property
    def _chosen(self) -> str:
        name = self.tags.chosen()
        assert name is not None
        return name

    def _button(self, text: str, make: Callable[[], str | None]) -> QPushButton:
        return button(text, partial(self.change, make))

    def _enable(self) -> None:
        for widget in self._need_a_tag:
            widget.setEnabled(self.tags.chosen() is not None)

    def _add(self) -> str | None:
        if not (dialog := TagDialog(self, self.tags.tagset, Tag(""), is_new=True)).ask():
            return None
        self._edits.add_tag(tag := dialog.tag())
        self._follow = tag.name
        self.tags.search.clear()
        return f"Added {tag.name}."

    def _edit(self) -> str | None:
        tagset, name = self.tags.tagset, self._chosen
        if not (dialog := TagDialog(self, tagset, tagset.tags[name], is_new=False)).ask():
            return None
        self._edits.edit_tag(name, tag := dialog.tag())
        self._follow = tag.name
        return f"Changed {name}." if tag.name == name else f"{name} is now {tag.name} everywhere."

    def _merge(self) -> str | None:
        name = self._chosen
        if (into := find_tag(self, f"Merge {name} into", self.tags.tagset)) is None:
            return None
        self._edits.merge_tags(name, into)
        self._follow = into
        return f"Every {name} is now {into}."

    def _remove(self) -> str:
        self._edits.remove_tag(name := self._chosen)
        return f"Removed {name}."

    def _adopt(self) -> str | None:
        if (
            path := self._choose("A list of tags, or CSV with description, example and key")
        ) is None:
            return None
        n_before = len(self.tags.tagset)
        self._edits.adopt(other := load_tagset(str(path)))
        n_new = len(self._edits.tagset) - n_before
        summary = f"Read {counted(len(other), 'tag')}, of which {n_new:,} new."
        return " ".join([summary, *other.warnings])

    def _save(self) -> str | None:
        if path := choose_output(self, "Save the tagset", self.session.path, "tags", ".csv"):
            save_tagset(self.tags.tagset, path)
        return f"Wrote {path}." if path else None

    def _load_lexicon(self) -> str | None:
        if (path := self._choose("A lexicon: in each row, a word and then its tags")) is None:
            return None
        lexicon = read_layered_lexicon(path, self.session.layers, self.session.tagsets)
        self.session.tagset_edits.use_lexicon(lexicon)
        return lexicon.summary()

    def _drop_lexicon(self) -> str:
        self.session.tagset_edits.use_lexicon(None)
        return "The lexicon is no longer used."

    def _choose(self, title: str) -> Path | None:
        name, _ = QFileDialog.getOpenFileName(self, title, str(self.session.path.parent))
        return Path(name) if name else None
