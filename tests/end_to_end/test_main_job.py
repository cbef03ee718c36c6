"""The whole product on a real corpus, worked by an annotator who knows the gold tags."""

import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import conllu
import pytest

from annotator_app.corpus.formats.conllu import retagged
from annotator_app.corpus.layers import Layer
from annotator_app.corpus.reading import read_documents
from tests.conftest import skip_outside_ci
from tests.support.samples import read_csv, read_jsonl


@pytest.fixture
def gold(shared):
    (document,) = read_documents([shared / "corpora" / "wo_wtb" / "train.conllu"])
    return {sentence.name: sentence for sentence in document.sentences}


@pytest.fixture
def project(gold, cli, tmp_path):
    stripped = (
        retagged(s.conllu, Layer.UPOS, (None,) * len(s.words), clear_others=True)
        for s in gold.values()
    )
    (tmp_path / "wolof.conllu").write_bytes("".join(stripped).encode())
    assert "existing" not in cli("new", tmp_path / "wolof.roi", tmp_path / "wolof.conllu")
    return tmp_path / "wolof.roi"


def test_200_sentences_by_key_events(launch, project, gold, clock, cli, tmp_path):
    user, visits = launch(project), []
    for number in range(200):
        name, shown = user.current.sentence.name, user.current.tags
        tags = gold[name].upos
        user.type(
            "".join(" " if a == b else f"{b.lower()} " for a, b in zip(shown, tags, strict=True))
        )
        corrections = sum(a != b for a, b in zip(shown, tags, strict=True))
        clock.wait(seconds := 3 + 0.5 * len(tags) + 1.25 * corrections)
        visits.append((name, list(shown), list(tags), corrections, seconds))
        user.press("Return")
        if number % 10 == 0:  # The other sentences come from a stale ranking.
            user.await_model()
    user.press("Ctrl+Q")

    cli("timings", project, tmp_path / "log.csv")
    log = read_csv(tmp_path / "log.csv")
    assert visits == [
        (
            row["sentence_id"],
            json.loads(row["shown_tags"]),
            json.loads(row["final_tags"]),
            int(row["corrections"]),
            float(row["active_seconds"]),
        )
        for row in log
    ]
    assert {(row["action"], row["annotator"], row["strategy"]) for row in log} == {
        ("confirm", "tester", "coverage/ehc")
    }
    assert [n for n, row in enumerate(log, 1) if row["reason"] == "random"] == [*range(10, 201, 10)]
    assert all(float(row["roi"]) > 0 for row in log[5:] if row["reason"] != "random")

    def corrections_per_word(rows):
        return sum(int(row["corrections"]) for row in rows) / sum(
            int(row["length"]) for row in rows
        )

    assert corrections_per_word(log[-50:]) < 0.75 * corrections_per_word(log[:50])
    positions = [list(gold).index(row["sentence_id"]) for row in log]
    assert len(set(positions)) == 200
    assert positions != sorted(positions)
    status = json.loads(cli("status", project, "--json"))
    assert status["cost_model"] == pytest.approx({"alpha": 3, "beta": 0.5, "gamma": 1.25}, rel=0.03)

    cli("export", project, tmp_path / "out.conllu")
    served = {row["sentence_id"] for row in log}
    exported = conllu.parse((tmp_path / "out.conllu").read_text("utf-8"))
    for sentence, (name, original) in zip(exported, gold.items(), strict=True):
        tags = tuple(token["upos"] for token in sentence if isinstance(token["id"], int))
        assert tags == (original.upos if name in served else ("_",) * len(tags))


@pytest.fixture
def screen():
    """The environment of a virtual screen of the test's own."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        skip_outside_ci("Xvfb and xdotool are not installed")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp"]
    command.append("-noreset")  # Or it restarts when the killed program, its last client, is gone.
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield os.environ | {
            "DISPLAY": f":{server.stdout.readline().strip()}",
            "QT_QPA_PLATFORM": "xcb",
        }
        server.terminate()


def eventually(question):
    deadline = time.monotonic() + 120
    while not (answer := question()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return answer


def test_nothing_is_lost_to_kill_9(screen, project, gold, cli, tmp_path):
    def xdotool(*arguments):
        subprocess.run(["xdotool", *arguments], env=screen, check=True, timeout=120)

    def start():
        process = subprocess.Popen([sys.executable, "-m", "annotator_app", project], env=screen)
        processes.append(process)
        xdotool("search", "--sync", "--onlyvisible", "--name", "^wolof", "windowfocus", "--sync")
        return process

    def query(sql):
        with closing(sqlite3.connect(project)) as connection:
            return connection.execute(sql).fetchall()

    def open_sentence():
        sql = "SELECT name FROM draft JOIN sentence ON id = sentence_id"
        return gold[eventually(lambda: query(sql))[0][0]]

    def answer(tags):
        xdotool("type", "--delay", "2", "".join(f"{tag.lower()} " for tag in tags))

    processes, done = [], []
    try:
        first = start()
        for _ in range(3):
            done.append(open_sentence())
            answer(done[-1].upos)
            xdotool("key", "Return")
            eventually(lambda: query("SELECT count(*) FROM visit") == [(len(done),)])
        half_done = open_sentence()
        answer(half_done.upos[:2])
        eventually(lambda: query("SELECT 1 FROM draft WHERE json_extract(json, '$.cursor') = 2"))
        first.send_signal(signal.SIGKILL)
        first.wait()

        second = start()
        answer(half_done.upos[2:])
        xdotool("key", "Return", "ctrl+q")
        assert second.wait(120) == 0
    finally:
        for process in processes:
            process.kill()
            process.wait()

    cli("export", project, tmp_path / "out.jsonl")
    confirmed = (row for row in read_jsonl(tmp_path / "out.jsonl") if row["status"] == "confirmed")
    assert {row["id"]: tuple(row["tags"]) for row in confirmed} == {
        s.name: s.upos for s in [*done, half_done]
    }
    cli("timings", project, tmp_path / "log.csv")
    assert [row["interrupted"] for row in read_csv(tmp_path / "log.csv")] == ["0", "0", "0", "1"]
