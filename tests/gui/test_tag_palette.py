"""The palette, and the dialogs that change one part of a value."""

from itertools import product

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from annotator_app.corpus.tags.features import FeatureIndex
from annotator_app.corpus.tags.tagset import load_tagset, tagset_for
from annotator_app.gui.annotate.tag_palette import TagPalette
from annotator_app.gui.editing.features_dialog import FeaturesDialog
from annotator_app.gui.editing.tag_pickers import PartsDialog

INDEX = FeatureIndex({("NOUN", "Case=Nom|Number=Sing"): 2, ("NOUN", "Case=Acc"): 1})


@pytest.fixture
def palette(qtbot):
    qtbot.addWidget(palette := TagPalette())
    palette.resize(300, 600)
    palette.show()
    return palette


@pytest.fixture
def parent(qtbot):
    qtbot.addWidget(parent := QWidget())
    return parent


def names(palette):
    return [palette.item(row, 0).text().strip() for row in range(palette.rowCount())]


def marked(palette):
    return [names(palette)[index.row()] for index in palette.selectionModel().selectedRows()]


def click(qtbot, palette, name):
    middle = palette.visualItemRect(palette.item(names(palette).index(name), 0)).center()
    with qtbot.waitSignal(palette.chosen) as signal:
        qtbot.mouseClick(palette.viewport(), Qt.MouseButton.LeftButton, pos=middle)
    return signal.args[0]


def test_of_a_large_tagset_the_related_tags_are_shown(qtbot, palette):
    tags = [f"{a}-{b}---{c}{d}-" for a, b, c, d in product("anpmv", "sp", "mfn", "ngdabv")]
    tagset = tagset_for(tags)[1]
    palette.present(tagset, "n-s---fa-", reveal=False, related=["v-p---mn-"])
    own, related, *others = names(palette)
    assert (own, related, marked(palette)) == ("n-s---fa-", "v-p---mn-", [own])
    assert {tag[0] for tag in others} == {"n"}
    assert all(sum(a != b for a, b in zip(tag, own, strict=True)) == 1 for tag in others[:8])
    assert palette.item(0, 1).text() == "noun, singular, feminine, accusative"
    assert click(qtbot, palette, "n-s---fb-") == "n-s---fb-"
    palette.present(tagset, None, reveal=False)
    assert [tag[0] for tag in names(palette)] == list("amnpv")


def test_a_click_sets_or_removes_one_feature(qtbot, palette):
    palette.present_features(INDEX, "NOUN", "Case=Nom|Typo=Yes")
    assert (names(palette), marked(palette)) == (["_", "Nom", "Acc", "Sing", "Yes"], ["Nom", "Yes"])
    clicks = [click(qtbot, palette, name) for name in ("Acc", "Yes", "_")]
    assert clicks == ["Case=Acc|Typo=Yes", "Case=Nom", "_"]


def test_the_palette_follows_the_cursor_from_row_to_row(qtbot, palette):
    upos = load_tagset("upos")
    palette.present(upos, "ADP", reveal=False)
    palette.present_values(["sum", "<b>edo"], "<b>edo", {"sum": "12 words"})
    assert (marked(palette), click(qtbot, palette, "sum")) == (["<b>edo"], "sum")
    assert "&lt;b&gt;edo" in palette.item(1, 0).toolTip()
    palette.present(upos, "ADP", reveal=False)
    assert (names(palette), marked(palette)) == (list(upos), ["ADP"])


def test_parts_have_names_and_any_combination_will_do(qtbot, parent):
    dialog = PartsDialog(parent, load_tagset("perseus"), "n-s---mn-")
    case = dialog.slots["8"]
    assert dialog.form.labelForField(case).text() == "&8  Case"
    qtbot.keyClick(case, "b")
    assert (case.currentText(), dialog.tag()) == ("b  ablative", "n-s---mb-")
    assert dialog.go.isEnabled()


def test_features_are_chosen_from_lists(qtbot, parent):
    dialog = FeaturesDialog(parent, INDEX, "NOUN", "Case=Nom|Odd=Very")
    assert (list(dialog.slots), dialog.feats()) == (["Case", "Number", "Odd"], "Case=Nom|Odd=Very")
    qtbot.keyClicks(dialog.slots["Case"], "gen")
    qtbot.keyClick(dialog.slots["Odd"], "-")
    dialog.another.select("Gender")
    dialog.add.click()
    qtbot.keyClick(dialog.slots["Gender"], "f")
    assert dialog.feats() == "Case=Gen|Gender=Fem"
