"""The first sentence has the model's tags: from the cache, or as soon as there is a model."""

import threading

import pytest

from annotator_app.gui.shell import workspace
from annotator_app.session.learning import learning_loop
from annotator_app.session.learning.model_cache import ModelCache
from tests.support.desk import Desk
from tests.support.samples import invented_language, make_project, untagged

SENTENCES = list(dict.fromkeys(invented_language(200)))


@pytest.fixture
def project(tmp_path):
    pool = [*SENTENCES[:100], *(f"{untagged(s)} unseen{n}" for n, s in enumerate(SENTENCES[100:]))]
    return make_project(tmp_path, pool, existing_tags="confirmed", random_share=0)


@pytest.fixture
def training(launch, monkeypatch):
    """No training ends until this is set."""
    may_end, run_job = threading.Event(), learning_loop.run_job
    monkeypatch.setattr(learning_loop, "run_job", lambda *job: may_end.wait() and run_job(*job))
    monkeypatch.setattr(workspace, "BRIEF_MS", 0)
    monkeypatch.setattr(workspace, "_CACHED_MODEL_MS", 120_000)  # It may have to compile.
    yield may_end
    may_end.set()


def cache_of(desk):
    return ModelCache(desk.path, desk.store.project_id())


def trained_desk(project):
    desk = Desk.of(project, "other")
    desk.runner.finish_all()
    cache_of(desk).saving(desk.loop)()
    return desk


def test_an_untouched_sentence_is_filled_in_and_the_wait_is_not_timed(
    launch, project, training, clock
):
    user = launch(project)
    name = user.current.sentence.name
    assert None in user.current.tags
    assert "will appear in a moment" in user.page.panel.standing.text()
    clock.wait(30)
    user.press("Return")  # Too early, and no beginning.
    training.set()
    user.await_model()
    clock.wait(4)
    user.press("Return")
    (row,) = user.log()
    assert (row["sentence_id"], row["action"], row["corrections"]) == (name, "confirm", "0")
    assert (row["active_seconds"], row["wall_seconds"], row["interrupted"]) == ("4.0", "4.0", "0")
    assert row["model_version"] == "1"


@pytest.mark.parametrize("key", ["Right", "N", "Space", "Tab"])
def test_a_sentence_that_has_been_begun_stays_even_over_a_restart(launch, project, training, key):
    user = launch(project)
    user.press(key)
    before = user.current.tags
    training.set()
    user.await_model()
    assert user.current.tags == before
    user.window.workspace.reload()
    user.await_model()
    assert user.current.tags == before


def test_a_hand_outs_first_sentence_is_filled_in(launch, project, training, cli, tmp_path):
    cli("hand-out", project, tmp_path / "out", "A", "--sentences", 5)
    user = launch(next((tmp_path / "out").iterdir()), "A")
    training.set()
    user.await_model()
    assert None not in user.current.tags


def test_reading_time_stays_if_the_model_changes_no_tag(make_desk):
    desk = make_desk(SENTENCES)
    desk.editor.confirm()
    desk.work(7)
    desk.runner.finish_all()
    assert desk.session.fill_in()
    assert (desk.current.stopwatch.active_seconds, desk.current.prediction.model_version) == (7, 1)


def test_the_next_opening_has_the_last_model_and_ranking_before_any_training(
    launch, project, training
):
    training.set()
    user = launch(project)
    user.await_model()
    loop = user.loop
    best = loop.sentence_ids[loop.queue.upcoming(1)[0].sentence]
    user.press("Ctrl+W")
    user.window.workspace.backups.stop()
    training.clear()
    second = launch(project, "second")
    assert None not in second.current.tags
    assert (second.current.sentence.id, second.current.prediction.reason) == (best, "ranked")


def test_a_damaged_cache_is_dropped_with_a_notice(launch, project, training):
    training.set()
    desk = trained_desk(project)
    cache = cache_of(desk).path
    desk.store.close()
    training.clear()
    cache.write_bytes(cache.read_bytes()[:-900])
    user = launch(project)
    assert "cached model was damaged" in user.window.notice.label.text()
    assert not cache.exists()


def test_a_cache_is_not_used_once_the_tags_have_other_numbers(project):
    desk = trained_desk(project)
    assert cache_of(desk).loading(desk.loop)()
    desk.session.tagset_edits.merge_tags("ADJ", "NOUN")
    assert cache_of(desk).loading(desk.loop)() is None
    desk.store.close()
