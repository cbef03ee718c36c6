"""What a newcomer meets: starting from a text, small slips, and looking without working."""

from PySide6.QtCore import QPoint, QTimer
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication

from annotator_app.corpus.layers import Layer
from annotator_app.corpus.tags.tagset import load_tagset
from tests.support.driver import accept_when_ready, choose_file, close
from tests.support.samples import TAGGED, UNTAGGED
from tests.support.team import confirm

OWN_TAGS = "Etiqueta;Descrição\nART;artigo\nN;nome\nV;verbo\n"


def test_a_text_with_tags_of_ones_own_and_the_same_text_opened_again(launch, tmp_path):
    (text := tmp_path / "aldeia.txt").write_text("O sol voltou. A avó saiu.", "utf-8")
    (tags := tmp_path / "tags.csv").write_text(OWN_TAGS, "utf-8")
    user = launch()

    def ask_for_tagset(dialog):
        if not dialog.go.isEnabled():
            return False
        return user.click_later(dialog, "From a file…")

    with user.answering(ask_for_tagset, choose_file(tags), accept_when_ready):
        user.window.workspace.open(text)
    session = user.page.session
    assert (session.tagset.names, session.layers[0]) == (("ART", "N", "V"), Layer.XPOS)
    user.type("art n v v\r")
    assert "Enter again" in user.page.panel.guidance.text()
    user.type("\r")
    user.menu("Close project")
    with user.answering(lambda dialog: user.click_later(dialog, "Go on with that one")):
        user.window.workspace.open(text)
    assert user.window.status.progress.text() == "1 of 2 sentences confirmed"


def test_a_first_row_that_may_be_a_tag_is_kept(tmp_path):
    (tags := tmp_path / "tags.csv").write_text(OWN_TAGS.replace("ART", "Art"), "utf-8")
    assert load_tagset(str(tags)).names[0] == "Etiqueta"


def test_undoing_a_confirm_brings_back_its_doubts(make_desk):
    desk = make_desk([TAGGED[0], *UNTAGGED[1:]], existing_tags="confirmed")
    desk.runner.finish_all()
    desk.editor.retag()
    before = desk.current.proposal
    assert any(before.doubtful)
    desk.editor.confirm()
    desk.runner.finish_all()
    desk.editor.undo()
    assert desk.current.proposal == before


def test_words_with_no_tag_get_none_by_a_repair_or_by_closing_a_hand_out(make_desk):
    desk = make_desk([TAGGED[0], "nobody knows"], existing_tags="confirmed")
    desk.runner.finish_all()
    desk.work(3)
    desk.session.log_visit_so_far()
    desk.session.repairs.edit_word("none")
    assert desk.current.tags[1] is None


def test_a_right_click_offers_to_split_a_word_at_its_apostrophe(start):
    user = start(["d'água"])
    view = user.page.view

    def split(dialog):
        assert dialog.word.cursorPosition() == 2
        close(dialog)

    def choose():
        menu = QApplication.activePopupWidget()
        item = next(action for action in menu.actions() if "Split the word" in action.text())
        user.click(menu, menu.actionGeometry(item))

    points = (QPoint(x, y) for y in range(0, view.height(), 9) for x in range(0, view.width(), 9))
    point = next(point for point in points if view.words.word_at(point.toPointF()) == 0)
    QTimer.singleShot(0, choose)
    with user.answering(split):
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, point)
        QApplication.sendEvent(view.viewport(), event)


def test_a_lead_who_only_looks_is_not_timed(team, launch, clock):
    (a,) = team.hand_out("A", options=["--sentences", 2])
    confirm(a)
    team.merge(a)
    lead = launch(team.path, annotator=None)
    clock.wait(30)
    with lead.answering(close):
        lead.menu("Adjudicate…")
    clock.wait(30)
    lead.page.session.timer.touch()
    assert (lead.page.accessibleName(), lead.current.stopwatch.active_seconds) == ("Paused", 0)
