from datetime import timedelta

from PySide6.QtCore import QDate, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QPushButton

from annotator_app.gui.help.recorded_dialog import RecordedDialog, RecordedNote
from tests.support.driver import choose_file, close
from tests.support.samples import TAGGED, read_csv, write_conllu


def click(dialog, title):
    next(b for b in dialog.findChildren(QPushButton) if b.text() == title).click()


def reads(*phrases):
    def answer(dialog):
        assert isinstance(dialog, RecordedDialog)
        text = " ".join(label.text() for label in dialog.findChildren(QLabel))
        assert all(phrase in text for phrase in phrases)
        close(dialog)

    return answer


def test_last_weeks_pay_is_one_click_and_is_shown_before_saving(desk, launch, clock, tmp_path):
    for name, days_later, seconds in (("<b>A", 0, 72), ("B", 6, 108), ("B", 1, 36)):
        desk.clock.calendar += timedelta(days_later)
        desk.restart(name)
        desk.finish(seconds)
    clock.calendar += timedelta(9)
    user = launch(desk.path)

    def fill_in(dialog):
        assert dialog.total.text() == "0.06 active hours, 3 sentences, 17 words"
        click(dialog, "Last month")
        assert "There is some from 2026-03-02" in dialog.fault.text()
        assert not dialog.go.isEnabled()
        dialog.period.last.setDate(QDate(2026, 3, 2))
        assert dialog.total.text() == "0.02 active hours, 1 sentence, 5 words"
        click(dialog, "Last week")
        QTest.keyClicks(dialog.rate, "20$")
        assert "Cannot read the rate" in dialog.fault.text()
        QTest.keyClick(dialog.rate, Qt.Key.Key_Backspace)
        assert dialog.total.text() == "0.05 active hours, 2 sentences, 10 words, pay 1.00"
        dialog.everybody.click()
        assert "at least one annotator" in dialog.fault.text()
        dialog.annotators.items["B"].setCheckState(0, Qt.CheckState.Checked)
        assert dialog.total.text().endswith("pay 0.60")
        dialog.pseudonyms.click()
        shown.append(dialog.annotators.items["B"].text(1))
        dialog.go.click()

    shown = []
    with user.answering(fill_in, choose_file(tmp_path / "pay.csv")):
        user.menu("Timing log and timesheets…")
    (row,) = read_csv(tmp_path / "pay.csv")
    assert (row["annotator"], row["date"], row["pay"]) == (shown[0], "2026-03-08", "0.60")
    assert "pay 0.60" in user.window.notice.label.text()


def test_what_is_recorded_gives_the_projects_limit_and_is_off_the_clock(start, clock):
    user = start(idle_seconds=45)

    def linger(dialog):
        clock.wait(30)
        reads("45 seconds")(dialog)

    with user.answering(linger):
        user.window._actions.show_what_is_recorded()
    user.press("Return")
    assert user.log()[0]["active_seconds"] == "0.0"


def test_it_is_told_on_the_welcome_page_and_where_the_name_is_given(launch, tmp_path):
    user = launch()
    link = user.window.welcome.findChild(RecordedNote)
    with user.answering(reads("2 minutes", "Whoever has the project file")):
        link.setFocus(Qt.FocusReason.TabFocusReason)
        link.focusNextPrevChild(True)
        QTest.keyClick(link, Qt.Key.Key_Return)

    def look(dialog):
        assert "working time" in dialog.findChild(RecordedNote).text()
        dialog.reject()

    with user.answering(look):
        user.window.workspace.open(write_conllu(tmp_path / "new.conllu", TAGGED))
