"""The settings dialog and the pool view, in the real window."""

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import QApplication, QLabel

from annotator_app.gui.common.preferences import Preferences
from tests.support.driver import accept_when_ready
from tests.support.samples import invented_language, make_project, untagged

SENTENCES = invented_language(50)


@pytest.fixture
def user(launch, tmp_path):
    sentences = [*SENTENCES[:20], *map(untagged, SENTENCES[20:])]
    user = launch(make_project(tmp_path, sentences, "confirmed"))
    user.await_model()
    user.press("Ctrl+K")
    user.await_model()
    return user


def in_settings(user, answer):
    with user.answering(answer):
        user.press("Ctrl+,")


def rows(user):
    table = user.window.pool.table
    columns = range(table.columnCount())
    return [
        [table.item(row, column).text() for column in columns] for row in range(table.rowCount())
    ]


def test_a_benefit_a_cost_and_their_parameters_are_chosen_while_annotating(user):
    def choose(dialog):
        benefit, cost = dialog.strategy.benefit, dialog.strategy.cost
        benefit.kind.setCurrentText("Least confidence (lc, qbuomm)")
        assert "disagree" in benefit.findings.text()
        assert not benefit.fields
        assert cost.kind.findText("True cost (true)") == -1
        benefit.kind.setCurrentText("Token vote entropy (tve)")
        benefit.fields["committee"].setValue(3)
        cost.kind.setCurrentText("Expected time, fixed (ehc-fixed)")
        cost.fields["alpha"].setValue(20.5)
        accept_when_ready(dialog)

    def check(dialog):
        assert dialog.strategy.benefit.fields["committee"].value() == 3
        assert dialog.strategy.cost.fields["alpha"].value() == 20.5
        dialog.strategy.order.setCurrentIndex(0)
        assert dialog.strategy.benefit.kind.currentText().endswith("(coverage)")
        dialog.reject()

    shown = user.current, user.current.tags
    in_settings(user, choose)
    user.await_model()
    assert (user.current, user.current.tags) == shown
    user.press("Return")
    name = "tve:committee=3/ehc-fixed:alpha=20.5"
    assert (user.current.prediction.strategy, user.current.prediction.reason) == (name, "ranked")
    in_settings(user, check)
    assert user.store.settings().strategy == name


def test_the_pool_view_shows_why_the_next_sentence_comes(user):
    user.press("Ctrl+L")
    now, first, *rest = rows(user)
    assert now[:2] == ["Now", " ".join(user.current.sentence.words)]
    rois = [float(row[-1]) for row in (first, *rest)]
    assert rois == sorted(rois, reverse=True)
    assert rois[0] == pytest.approx(float(first[3]) / float(first[5]), abs=1e-3)
    user.press("Return")  # The keyboard is still the sentence's.
    assert rows(user)[0][1:4] == first[1:4]
    user.press("Ctrl+P")
    assert not rows(user)
    user.press("Ctrl+P")
    assert len(rows(user)) == 21


def test_a_sentence_in_the_pool_view_is_never_read_as_markup(launch, tmp_path):
    user = launch(make_project(tmp_path, ["<b>bold &amp; =1+1"]))
    user.press("Ctrl+L")
    (item,) = user.window.pool.table.findItems("<b>bold &amp; =1+1", Qt.MatchFlag.MatchExactly)
    assert QTextDocumentFragment.fromHtml(item.toolTip()).toPlainText() == item.text()


@pytest.mark.parametrize("closed", [False, True])
def test_the_pool_view_is_remembered_unless_it_is_closed(user, closed):
    user.press("Ctrl+L")
    if closed:
        user.window.pool.close()
    user.window.close()
    assert Preferences.load().show_pool is not closed


def test_enter_saves_even_after_tab_has_passed_the_buttons(user):
    def go_round(dialog):
        dialog.strategy.select("random")
        dialog.activateWindow()
        user.qtbot.waitUntil(dialog.isActiveWindow)
        dialog.go.setFocus()
        dialog.strategy.order.setFocus()
        assert dialog.go.isDefault()
        accept_when_ready(dialog)

    in_settings(user, go_round)
    assert user.page.session.settings.strategy == "random"


def test_a_study_is_set_up_in_the_window_and_stays_hidden(user):
    def add(dialog, name):
        def pick():
            inner = QApplication.activeModalWidget()
            inner.strategy.select(name)
            inner.go.click()

        QTimer.singleShot(0, pick)
        dialog.study.add.click()

    def set_up(dialog):
        add(dialog, "default")
        assert (dialog.go.isEnabled(), "two orders" in dialog.remark.text()) == (False, True)
        for name in ("coverage/ehc", "random", "ate/n"):
            add(dialog, name)
        dialog.study.orders.setCurrentRow(1)
        dialog.study.remove.click()
        dialog.study.block.setValue(1)
        dialog.go.click()

    user.press("Ctrl+L")
    in_settings(user, set_up)
    assert user.store.settings().study == ("coverage/ehc", "ate/n")
    served = set()
    for _ in range(2):
        user.await_model()
        user.press("Return")
        served.add(user.current.prediction.strategy)
        on_show = " ".join(
            label.text() for label in user.window.findChildren(QLabel) if label.isVisible()
        )
        assert "hidden during a study" in on_show
        assert not any(name in on_show for name in served)
        assert not rows(user)
    assert served == {"coverage/ehc", "ate/n"}
