"""The window, with several layers."""

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import QApplication

from annotator_app.corpus.layers import Layer
from annotator_app.gui.settings.layers_dialog import Use
from tests.support.driver import accept_when_ready, cells, close, fill_in
from tests.support.latin import FOUR, SENTENCES, right

UPOS, XPOS, FEATS, LEMMA, GLOSS = Layer


@pytest.fixture
def user(start, latin):
    return start(latin(), layers=FOUR)


def test_the_import_dialog_proposes_the_layers_that_the_file_has(launch, latin):
    user = launch()

    def without_xpos(dialog):
        if not dialog.go.isEnabled():
            return False
        assert (dialog.layer_boxes.isVisible(), dialog.layer_boxes.layers()) == (True, FOUR)
        assert dialog.preview.item(0, 1).text() == "rosam\nNOUN\nn-s---fa-\nAcc Fem Sing\nrosa"
        dialog.layer_boxes.boxes[XPOS].click()
        return True

    with user.answering(without_xpos, accept_when_ready):
        user.window.workspace.open(latin())
    assert user.page.session.layers == (UPOS, FEATS, LEMMA)


def test_a_file_with_one_layer_is_asked_about_no_others(launch, latin):
    user = launch()

    def look(dialog):
        assert not dialog.layer_boxes.isVisible()
        return accept_when_ready(dialog)

    with user.answering(look):
        user.window.workspace.open(latin(layers=[UPOS]))
    assert user.page.session.layers == (UPOS,)


def test_a_sentence_is_mended_in_every_row_from_the_keyboard(user):
    user.press("Right", "Down")
    user.type("npfa ")
    user.press("Home", "Right")
    while user.current.layer is not FEATS:
        user.press("Down" if user.current.layer in (UPOS, XPOS) else "Up")
    user.type("acc pl\r")
    user.page.editor.move_to(1, LEMMA)
    user.type("rosa alba\r")
    assert [look.tag for look in user.page.view.cells[1].values()] == [
        *("NOUN", "n-p---fa-", "Acc Fem Plur", "rosa alba")
    ]
    user.press("Return")
    layers = user.exported()[0]["layers"]
    assert (layers["feats"][1], layers["lemma"][1]) == (
        "Case=Acc|Gender=Fem|Number=Plur",
        "rosa alba",
    )


def test_the_cursor_stops_at_the_first_and_the_last_row(user):
    user.press("Up")
    assert user.current.slot == (0, UPOS)
    user.press(*["Down"] * 5)
    assert user.current.slot == (0, LEMMA)
    assert user.page.accessibleName() == "puella, Lemma puella, word 1 of 4"


def test_a_click_goes_to_the_row_that_is_hit(user):
    cell = user.page.view.cell(2)
    point = QPointF(cell.center().x(), cell.bottom() - 12)
    user.click(
        user.page.view.viewport(), cell.adjusted(0, 2 * (point.y() - cell.center().y()), 0, 0)
    )
    assert user.current.slot == (2, LEMMA)


def test_an_input_method_types_a_lemma(user):
    user.press("Down", "Down", "Down")
    QApplication.sendEvent(user.page, QInputMethodEvent("しょうじょ", []))
    assert user.page.view.looks[0].tag == "しょうじょ"
    (event := QInputMethodEvent()).setCommitString("少女")
    QApplication.sendEvent(user.page, event)
    user.press("Return")
    assert user.current.tag_at(0, LEMMA) == "少女"


def test_features_are_set_from_lists(user):
    def to_plural(dialog):
        dialog.slots["Number"].select("Plur")
        dialog.go.click()

    user.press("Down", "Down")
    with user.answering(to_plural):
        user.press("F4")
    assert user.current.tag_at(0, FEATS) == "Case=Nom|Gender=Fem|Number=Plur"


def test_a_layer_is_added_and_another_only_shown(start, latin):
    user = start(latin())
    height = user.page.view.cell(0).height()
    user.press("Return")

    def choose(**uses):
        def answer(dialog):
            for layer, use in uses.items():
                dialog.uses[Layer(layer)].select(use)
            dialog.go.click()

        return answer

    with user.answering(choose(feats=Use.SHOW)):
        user.menu("Layers…")
    user.qtbot.waitUntil(lambda: user.page.view.cell(0).height() > height)
    assert user.page.session.layers == (UPOS,)
    with user.answering(choose(lemma=Use.ANNOTATE)):
        user.menu("Layers…")
    assert (user.current.sentence.id, user.current.slot) == (1, (0, LEMMA))
    user.press("Return")
    assert user.exported()[0]["layers"] == right(SENTENCES[0], [UPOS, LEMMA])


def test_the_concordance_opens_in_the_cursors_layer_and_retags_there(user):
    user.press("Down", "Down", "Down")

    def retag(dialog):
        assert cells(dialog.concordance.table, 3) == ["puella"] * 3
        dialog.concordance.table.selectAll()
        user.click_later(dialog, "Retag the selected…")

    with user.answering(retag, fill_in(field="virgo"), close):
        user.press("Ctrl+F")
    assert [s["layers"]["lemma"][0] for s in user.exported()][::4] == ["virgo", "virgo"]
