"""Kill a process at random moments while it writes to a project, and check what is left.

    python -m tests.end_to_end.kills 200

The child says through a pipe what has returned. All of that must be in the file, with at most the
one piece of work that was under way, whole.
"""

import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from itertools import count, cycle
from pathlib import Path

from annotator_app.corpus.reading import read_documents
from annotator_app.project.importing import Import, add_documents
from annotator_app.project.storage.schema import MIGRATIONS
from annotator_app.project.store import Store
from annotator_app.project.team.merging import merge
from annotator_app.session.editing.batch_edits import Place
from annotator_app.session.learning.encoded_project import encode_project
from annotator_app.session.session import Session
from annotator_app.session.state import SessionState
from tests.support.fakes import FakeClock, ManualRunner
from tests.support.paths import PROJECTS, ROOT
from tests.support.samples import invented_language, make_project, write_conllu

OLD_PROJECT = PROJECTS / "version-1.roi"
SENTENCES = invented_language(400)
COPIES = 25
IMPORTED = 300
MERGED = 6


def confirm(folder, acknowledge, with_duplicates=False):
    store = Store.open(folder / "work.roi")
    session = Session(SessionState.load(store, ManualRunner(), FakeClock(), "tester"))
    session.start()
    acknowledge()
    while session.current:
        session.set_tag("X")
        session.confirm(with_duplicates=with_duplicates)
        acknowledge()
        session.advance()


def edit_in_batches(folder, acknowledge):
    """In turn, every sentence's first word is retagged, and the first sentence is split."""
    state = SessionState.load(
        Store.open(folder / "work.roi"), ManualRunner(), FakeClock(), "tester"
    )
    session = Session(state)
    session.start()
    places = [Place(sentence_id, 0) for sentence_id in state.loop.sentence_ids]
    acknowledge()
    for tag in cycle(("X", "SYM")):
        session.edits.retag_words(dict.fromkeys(places, tag))
        acknowledge()
        session.current.cursor = len(session.current) - 1
        session.repairs.split_sentence()
        acknowledge()


def import_files(folder, acknowledge):
    store = Store.open(folder / "work.roi")
    acknowledge()
    for n in count():
        source = write_conllu(folder / "more.conllu", [f"file{n}", *SENTENCES[1:IMPORTED]])
        add_documents(store, Import(read_documents([source])))
        acknowledge()


def merge_copies(folder, acknowledge):
    """Each of them has confirmed other sentences."""
    os.environ["XDG_DATA_HOME"] = str(folder)  # For the backups.
    store, clock = Store.open(folder / "work.roi"), FakeClock()
    paths = [Path(shutil.copy(store.path, folder / f"copy-{n}.roi")) for n in range(MERGED)]
    for n, path in enumerate(paths):
        with Store.open(path) as copy, copy.database.transaction():
            session = Session(SessionState.load(copy, ManualRunner(), clock, path.stem))
            for sentence_id in range(1 + n * MERGED, 1 + (n + 1) * MERGED):
                session.review(sentence_id)
                session.set_tag("X")
                session.confirm()
    acknowledge()
    for path in paths:
        merge(store, [path], clock.now())
        acknowledge()


def migrate(folder, acknowledge):
    paths = [shutil.copy(OLD_PROJECT, folder / f"old-{n}.roi") for n in range(60)]
    acknowledge()
    for path in paths:
        Store.open(path).close()
        acknowledge()


def query(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(sql).fetchall()


def is_sound(path):
    Store.open(path).close()  # The program is the first to see what the kill left.
    return query(path, "PRAGMA integrity_check") == [("ok",)] and not query(
        path, "PRAGMA foreign_key_check"
    )


def confirms_hold(folder, n_acknowledged, size=1):
    path = folder / "work.roi"
    if not is_sound(path):
        return False
    ((n_visits, n_confirmed, n_tagged, n_half_tagged),) = query(
        path,
        """SELECT (SELECT count(*) FROM visit),
                  (SELECT count(*) FROM sentence WHERE status = 'confirmed'),
                  (SELECT count(*) FROM annotation JOIN tag ON tag.id = tag_id WHERE name = 'X'),
                  (SELECT count(*) FROM word JOIN sentence s ON s.id = sentence_id
                   LEFT JOIN annotation ON word_id = word.id
                   WHERE (status = 'confirmed') = (tag_id IS NULL))""",
    )
    is_whole = n_confirmed == n_tagged == size * n_visits and not n_half_tagged
    return is_whole and n_visits - n_acknowledged in (0, 1)


def merges_hold(folder, n_acknowledged):
    possible = (MERGED * n_acknowledged, MERGED * (n_acknowledged + 1))
    return is_sound(folder / "work.roi") and any(
        confirms_hold(folder, n)
        and query(folder / "work.roi", "SELECT count(*) FROM visit") == [(n,)]
        for n in possible
    )


def batches_hold(folder, n_acknowledged):
    path = folder / "work.roi"
    if not is_sound(path):
        return False
    with Store.open(path) as store:
        sentences = [sentence for batch in store.batches() for sentence in batch]
        outlined = encode_project(store).sentence_ids
    n_steps = len(query(path, "SELECT id FROM event WHERE kind IN ('batch', 'repair')"))
    tag = ("X", "SYM")[(n_steps - 1) // 2 % 2] if n_steps else None
    first_tags = [sentence.tags[0] for sentence in sentences if sentence.id <= len(IN_BATCHES)]
    return (
        n_steps - n_acknowledged in (0, 1)
        and first_tags == [tag] * len(IN_BATCHES)
        and outlined == [sentence.id for sentence in sentences]
        and len(sentences) == len(IN_BATCHES) + n_steps // 2
        and sum(len(s.words) for s in sentences) == len(" ".join(IN_BATCHES).split())
    )


def imports_hold(folder, n_acknowledged):
    path = folder / "work.roi"
    if not is_sound(path):
        return False
    sizes = query(path, "SELECT count(*) FROM sentence WHERE source_id > 1 GROUP BY source_id")
    return set(sizes) <= {(IMPORTED,)} and len(sizes) - n_acknowledged in (0, 1)


def migrations_hold(folder, n_acknowledged):
    def tags(path):
        if query(path, "PRAGMA user_version") == query(OLD_PROJECT, "PRAGMA user_version"):
            return query(path, "SELECT id, tag_id FROM word WHERE tag_id ORDER BY 1")
        return query(path, "SELECT word_id, tag_id FROM annotation WHERE tag_id ORDER BY 1")

    touched = [folder / f"old-{n}.roi" for n in range(min(n_acknowledged + 1, 60))]
    return all(
        query(path, "PRAGMA user_version") == [(len(MIGRATIONS),)]
        for path in touched[:n_acknowledged]
    ) and all(is_sound(path) and tags(path) == tags(OLD_PROJECT) for path in touched)


DISTINCT = list(dict.fromkeys(s for s in SENTENCES if s.count(" ") > 3))
IN_BATCHES = [" ".join(DISTINCT[:30]), *DISTINCT[:100]]
KINDS = {
    "confirms": (DISTINCT, confirm, confirms_hold),
    "batch confirms": (
        DISTINCT[:40] * COPIES,
        lambda *arguments: confirm(*arguments, with_duplicates=True),
        lambda *arguments: confirms_hold(*arguments, size=COPIES),
    ),
    "batch edits and repairs": (IN_BATCHES, edit_in_batches, batches_hold),
    "imports": (DISTINCT[:5], import_files, imports_hold),
    "merges": (DISTINCT[: MERGED**2], merge_copies, merges_hold),
    "migrations": (DISTINCT[:5], migrate, migrations_hold),
}


def killed_while(work, folder, delay):
    """How many pieces of work had been acknowledged."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            work(folder, lambda: os.write(writing, b"."))
            time.sleep(60)
        finally:
            os._exit(1)
    os.close(writing)
    with os.fdopen(reading, "rb", buffering=0) as pipe:
        pipe.read(1)
        time.sleep(delay)
        os.kill(child, signal.SIGKILL)
        _, status = os.waitpid(child, 0)
        assert os.WIFSIGNALED(status), "the child failed by itself"
        return len(pipe.readall())


def main(n_kills):
    draw, totals = random.Random(0), Counter()
    for kill in range(n_kills):
        kind = list(KINDS)[kill % len(KINDS)]
        sentences, work, holds = KINDS[kind]
        with tempfile.TemporaryDirectory() as name:
            make_project(folder := Path(name), sentences, strategy="corpus-order")
            n_acknowledged = killed_while(work, folder, draw.uniform(0, 0.15))
            totals["kills"] += 1
            totals["in mid-transaction"] += any(folder.glob("*-journal"))
            totals["pieces of work acknowledged"] += n_acknowledged
            totals["faults"] += (failed := not holds(folder, n_acknowledged))
        if failed:
            print(f"Kill {kill}, in {kind}, lost or damaged something.")
    print(", ".join(f"{total} {name}" for name, total in totals.items()))
    return totals["faults"]


def run_apart(n_kills):
    """In a process of its own, since one with threads cannot safely fork."""
    command = [sys.executable, "-m", "tests.end_to_end.kills", str(n_kills)]
    return subprocess.check_output(command, cwd=ROOT, text=True)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1])) > 0)
