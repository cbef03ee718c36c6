import threading

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from annotator_app.gui.common.theme import colours
from annotator_app.gui.dashboard import menu_actions
from annotator_app.gui.dashboard.views import ChartView
from annotator_app.project.store import Store
from tests.support.driver import choose_file, close, read_message
from tests.support.samples import TAGGED, invented_language, write_conllu

LANGUAGE = invented_language(60)


def said(dialog):
    return "\n".join(label.text() for label in dialog.findChildren(QLabel))


def confirm(user, clock, n):
    for seconds in range(n):
        clock.wait(20 + seconds)
        user.press("Return")


def test_it_measures_only_when_asked_off_the_clock_and_off_the_thread(start, clock, monkeypatch):
    threads, survey = [], menu_actions.survey

    def spy(*arguments):
        threads.append(threading.current_thread())
        return survey(*arguments)

    def look(dialog):
        assert "Too little data for a forecast" in said(dialog)
        clock.wait(60)
        close(dialog)

    monkeypatch.setattr(menu_actions, "survey", spy)
    user = start()
    confirm(user, clock, 1)
    user.await_model()
    sentence = user.current
    assert not threads
    with user.answering(look):
        user.menu("Dashboard…")
    assert user.current is sentence
    confirm(user, clock, 1)
    assert len(threads) == 1
    assert threads[0] is not threading.main_thread()
    assert [row["active_seconds"] for row in user.log()] == ["20.0", "20.0"]


def test_terms_change_the_forecast_and_are_remembered(start, clock, tmp_path):
    user = start(LANGUAGE, strategy="default", random_share=0.5)
    confirm(user, clock, 2)
    user.await_model()
    confirm(user, clock, 20)
    out = tmp_path / "out.html"

    def fill(dialog):
        dialog.tabs.setCurrentIndex(1)
        assert "Best point to stop" not in said(dialog)
        for field, text in ((dialog.rate, "2x5"), (dialog.worth, ".5"), (dialog.target, "99.5")):
            QTest.keyClicks(field, text)
        assert "At 25.00 an hour, with a wrong tag worth 0.50," in said(dialog)
        for view in dialog.findChildren(ChartView):
            view.resize(400, 300)
            image, accent = view.grab().toImage(), colours(view.palette()).accent
            pixels = (image.pixelColor(x, y) for x in range(60, 400, 9) for y in range(40, 270))
            assert accent in pixels or view.chart.series[0].style == "dots", view.chart.title
        user.click_later(dialog, "Write report…")

    def leave(dialog):
        if "Wrote the report" not in said(dialog):
            return False
        return close(dialog)

    with user.answering(fill, choose_file(out), leave):
        user.menu("Dashboard…")
    assert "Whole corpus at 99.5%" in out.read_text("utf-8")
    with Store.open(user.page.session.path) as store:
        settings = store.settings()
    assert (settings.hourly_rate, settings.error_worth, settings.target_accuracy) == (
        25,
        0.5,
        0.995,
    )
    with user.answering(choose_file(tmp_path / "again.html")):
        user.menu("Write report…")
    assert "Whole corpus at 99.5%" in (tmp_path / "again.html").read_text("utf-8")


def test_a_test_file_is_attached_and_detached(start, clock, tmp_path):
    user = start()
    confirm(user, clock, 2)
    gold = write_conllu(tmp_path / "<b>.conllu", TAGGED[1:])

    def once(condition, act):
        return lambda dialog: condition(said(dialog)) and act(dialog)

    with user.answering(
        lambda dialog: dialog.tabs.setCurrentIndex(0),
        lambda dialog: user.click_later(dialog, "Attach a test file…"),
        choose_file(gold),
        once(lambda text: "also holds" in text, read_message("5 of its 5 sentences")),
        once(lambda t: "<b>.conllu, with 4" in t, lambda d: user.click_later(d, "Detach it")),
        once(lambda text: "<b>.conllu" not in text, close),
    ):
        user.menu("Dashboard…")
    assert not user.store.database.rows("SELECT * FROM gold")


def test_the_settings_ask_for_blind_draws_and_the_window_says_why(start, clock):
    user = start(LANGUAGE, strategy="default")
    confirm(user, clock, 1)
    user.await_model()

    def choose(dialog):
        dialog.random_share.setValue(100)
        dialog.blind.select(1.0)
        dialog.accept()

    with user.answering(choose):
        user.menu("Settings…")
    confirm(user, clock, 1)
    assert not any(user.current.tags)
    assert "without suggestions" in user.page.panel.standing.text()
    assert not any(b.isVisible() for b in user.page.panel.buttons.values() if "Fill" in b.text())
