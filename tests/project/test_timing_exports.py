import json
import re
import shutil
import subprocess
import sys
import zipfile
from datetime import datetime, timedelta
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from annotator_app.corpus.formats.tables import xlsx
from annotator_app.corpus.layers import Layer
from annotator_app.corpus.tags.tagset import Tag
from annotator_app.project.log import reader
from annotator_app.project.records import Action, Event, WorkKind
from annotator_app.project.store import Store
from annotator_app.project.team.merging import merge
from annotator_app.project.timings import events
from annotator_app.project.timings.exporting import Kind, Request, export_timings
from annotator_app.session.editing import batch_edits
from tests.support.desk import Desk
from tests.support.paths import ROOT
from tests.support.samples import TAGGED, make_project, read_csv, read_jsonl, write_conllu

NAMES = ("=1+1", "NA", "Ⲁ ɗ ŋ")
LOADERS = {
    "csv": pd.read_csv,
    "xlsx": pd.read_excel,
    "jsonl": lambda p: pd.read_json(p, lines=True),
}


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    """Three annotators, each on a day and in a time zone of their own."""
    desk = Desk(tmp_path_factory.mktemp("team"), TAGGED)
    for day, (name, tag) in enumerate(zip(NAMES, ("NULL", "-LRB-", "nan"), strict=True), 2):
        desk.clock.calendar = datetime.fromisoformat(f"2026-03-0{day}T00:30+0{day}:00")
        desk.restart(name)
        desk.session.tagset_edits.add_tag(Tag(tag))
        desk.editor.choose(tag)
        desk.work(day * 10)
        desk.editor.confirm()
    desk.store.close()
    return desk.path


@pytest.fixture
def export(cli, team, tmp_path):
    def export(name, *flags):
        cli("timings", team, tmp_path / name, *flags)
        return tmp_path / name

    return export


def picked(rows, *columns):
    return [" ".join(row[column] or "-" for column in columns) for row in rows]


@pytest.mark.parametrize("kind", Kind)
def test_every_column_is_documented_in_its_order(export, kind):
    page = "guide/timing.md" if kind is Kind.TIMESHEET else "research/timing-log.md"
    manual = (ROOT / "docs" / page).read_text("utf-8")
    section = re.split("\n##+ ", manual.split(f"### Columns of the {kind}\n")[1])[0]
    first_cells = " ".join(re.findall(r"^\|([^|]*)", section, re.MULTILINE))
    written = read_csv(export("t.csv", "--kind", kind))
    assert re.findall("`(.*?)`", first_cells) == list(written[0])


@pytest.mark.parametrize("kind", Kind)
def test_pandas_loads_the_same_table_from_each_format(export, kind):
    flags = ["--kind", kind, *["--rate", "18.50"] * (kind is Kind.TIMESHEET)]
    tables = {suffix: load(export(f"t.{suffix}", *flags)) for suffix, load in LOADERS.items()}
    figures = tables["csv"].select_dtypes("number").dropna(axis="columns")
    assert {"active_seconds", "undone"} & set(figures)
    for table in tables.values():
        assert list(table) == list(tables["csv"])
        pd.testing.assert_frame_equal(table[list(figures)], figures, check_dtype=False)
        assert table["annotator"].iloc[-1] == NAMES[2]
    assert tuple(tables["jsonl"]["annotator"].unique()) == NAMES


def test_awkward_names_and_tags_survive_as_documented(export, cli):
    tags = ["NULL", "-LRB-", "nan"]
    assert [row[0] for row in LOADERS["jsonl"](export("v.jsonl"))["final_tags"]] == tags
    assert set(tags) < set(LOADERS["jsonl"](export("e.jsonl", "--kind", "events"))["new_tag"])
    assert not cli.stderr
    for suffix, first in (("csv", "'=1+1"), ("xlsx", "=1+1")):
        plain = LOADERS[suffix](path := export(f"v.{suffix}"))
        assert [json.loads(row)[0] for row in plain["final_tags"]] == tags
        assert list(plain["annotator"].isna()) == [False, True, False]
        assert "'NA'" in cli.stderr
        exact = LOADERS[suffix](path, keep_default_na=False, na_values=[""])
        assert list(exact["annotator"]) == [first, *NAMES[1:]]


def test_an_id_of_digits_is_text_in_the_file(make_desk, cli, tmp_path):
    source = write_conllu(tmp_path / "digits.conllu", TAGGED[:1])
    source.write_text(source.read_text().replace("s0", "001"))
    (desk := make_desk(source)).finish()
    for name, load in (("v.csv", pd.read_csv), ("v.xlsx", pd.read_excel)):
        cli("timings", desk.path, tmp_path / name)
        assert load(tmp_path / name, dtype={"sentence_id": str})["sentence_id"][0] == "001"
    cli("timings", desk.path, tmp_path / "v.txt", "--format", "jsonl")
    assert pd.read_json(tmp_path / "v.txt", lines=True, dtype=False)["sentence_id"][0] == "001"


@pytest.mark.parametrize("kind", Kind)
def test_text_is_never_a_formula(export, kind):
    sheet = openpyxl.load_workbook(export("t.xlsx", "--kind", kind)).active
    assert {cell.data_type for row in sheet for cell in row if cell.value == "=1+1"} == {"s"}
    cells = [cell for row in read_csv(export("t.csv", "--kind", kind)) for cell in row.values()]
    assert "'=1+1" in cells
    assert not [cell for cell in cells if cell.startswith(("=", "-"))]


def test_a_workbook_never_cuts_a_value_short(cli, team, tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx, "CHARACTERS_IN_A_CELL", 40)
    assert ".csv or .jsonl instead" in cli("timings", team, tmp_path / "t.xlsx", fails=True)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", LOADERS)
def test_an_empty_log_loads(cli, tmp_path, suffix):
    cli("timings", make_project(tmp_path), out := tmp_path / f"t.{suffix}", "--kind", "timesheet")
    assert LOADERS[suffix](out).empty


@pytest.mark.parametrize("kind", Kind)
def test_filters_go_by_name_and_by_local_day(export, kind):
    def names(*flags):
        return {row["annotator"] for row in read_jsonl(export("t.jsonl", "--kind", kind, *flags))}

    assert names("--from", "2026-03-03") == set(NAMES[1:])
    assert names("--from", "2026-03-03", "--to", "2026-03-03") == {"NA"}
    assert names("--annotator", "NA", "--annotator", NAMES[2]) == set(NAMES[1:])
    assert names("--annotator", "NA", "--annotator", NAMES[2], "--to", "2026-03-03") == {"NA"}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--annotator na", "name 'na'. The names are: =1+1, NA"),
        ("--from 3/2/2026", "write it as YYYY-MM-DD"),
        ("--to 2026-02-30", "no day 2026-02-30"),
        ("--from 2026-03-04 --to 2026-03-02", "is after the last"),
        ("--to 2026-03-01", "up to 2026-03-01. There is some from 2026-03-02 to 2026-03-04"),
        ("--annotator NA --from 2026-03-04", "by NA is logged from 2026-03-04."),
        ("--period today --to 2026-03-02", "either --period"),
        ("--rate 10", "--kind timesheet"),
        ("--kind timesheet --pay word", "--rate"),
        ("--kind timesheet --rate 1,250", "could mean 1250 or 1.250"),
        ("--kind timesheet --rate 1,250.50", "Cannot read the rate '1,250.50'"),
        ("--kind timesheet --rate nan", "Cannot read the rate"),
        ("--format ods", "choose from csv, xlsx, jsonl"),
    ],
)
def test_a_mistake_is_named_and_the_old_file_stays(cli, team, tmp_path, flags, message):
    (out := tmp_path / "t.csv").write_text("old")
    assert message in cli("timings", team, out, *flags.split(), fails=True)
    assert out.read_text() == "old"


def test_pseudonyms_are_the_same_in_every_export_and_as_the_log_grows(desk, cli):
    def names(*flags):
        cli("timings", desk.path, out := desk.folder / "t.jsonl", "--pseudonyms", *flags)
        return {row["annotator"] for row in read_jsonl(out)}

    desk.finish()
    first = names()
    desk.restart("A")
    desk.finish()
    desk.restart("first")
    desk.clock.wait(24 * 3600)
    desk.finish()
    for kind in Kind:
        assert first == names("--kind", kind, "--from", "2026-03-03")
        assert first == names("--kind", kind, "--annotator", "first")
        assert len(names("--kind", kind) - first) == 1


@pytest.mark.parametrize("kind", Kind)
def test_nothing_else_gives_a_name_away(make_desk, cli, tmp_path, kind):
    source = write_conllu(tmp_path / "own.conllu", TAGGED[:1])
    source.write_text(source.read_text().replace("s0", "ForSecond-1"))
    (desk := make_desk(source)).restart("Sécond")
    desk.session.edits.flag(desk.current.sentence.id, "Sécond is unsure")
    desk.editor.skip()
    said = cli("timings", desk.path, out := tmp_path / "t.xlsx", "--kind", kind, "--pseudonyms")
    with zipfile.ZipFile(out) as book:
        text = "".join(book.read(name).decode() for name in book.namelist())
    assert "annotator-" in text
    assert not re.search(r"ForSecond|S(é|&#233;)cond|\+01:00", text + said)


def test_raw_events_tell_each_change_and_what_an_undo_took_back(make_desk, monkeypatch):
    monkeypatch.setattr(events, "_CHANGES_A_TURN", 2)
    monkeypatch.setattr(reader, "_EVENTS_A_TURN", 3)
    desk = make_desk(["the/DET tide/VERB turns/VERB", "oh/INTJ"])
    for tag in ("X", "NOUN"):
        desk.editor.move_to(1)
        desk.editor.choose(tag)
    desk.editor.undo()
    desk.editor.redo()
    desk.session.timer.pause()
    desk.session.timer.resume()
    desk.editor.confirm()
    desk.editor.skip()
    rows = desk.log(kind=Kind.EVENTS)
    columns = ("action", "sentence_id", "word", "suggested_tag", "old_tag", "new_tag", "new_value")
    assert picked(rows, *columns) == [
        "tag s0 tide VERB - X -",
        "tag s0 tide VERB X NOUN -",
        "undo s0 tide VERB NOUN X -",
        "redo s0 tide VERB X NOUN -",
        "pause s0 - - - - -",
        "resume s0 - - - - -",
        "confirm s0 the DET - DET -",
        "confirm s0 turns VERB - VERB -",
        "confirm s0 - - - - confirmed",
        "skip s1 - - - - skipped",
    ]
    assert picked(rows[2:4], "target_id", "target_action") == [f"{rows[1]['event_id']} tag"] * 2
    confirm, skip = (visit["event_id"] for visit in desk.log())
    assert [row["visit_id"] for row in rows] == [confirm] * 9 + [skip]


def test_raw_events_of_other_work_name_tags_as_they_were_called_then(make_desk):
    session = (desk := make_desk(["the/DET tide/NOUN"])).session
    desk.editor.choose("X")
    session.tagset_edits.edit_tag("X", Tag("Y"))
    session.tagset_edits.merge_tags("Y", "SYM")
    session.edits.retag_words({batch_edits.Place(desk.current.sentence.id, 0): "PRON"})
    session.edits.flag(desk.current.sentence.id, "why?")
    desk.editor.toggle_unsure()
    session.repairs.split_word(2)
    desk.editor.undo()
    columns = ("action", "change", "word", "old_tag", "new_tag", "old_value", "new_value", "undone")
    assert picked(desk.log(kind=Kind.EVENTS), *columns) == [
        "tag tag the - X - - 0",
        "tagset tagset - X Y - - 0",
        "tagset tagset - Y SYM - - 0",
        "batch tag the SYM PRON - - 0",
        "flag flag - - - - set 0",
        "mark mark tide - - - unsure 0",
        "leave - - - - - - 0",
        "repair repair - - - the tide the ti de 1",
        "undo repair - - - the ti de the tide 0",
    ]


def test_the_order_of_merging_changes_no_file(desk, tmp_path):
    desk.store.close()
    blank = shutil.copy(desk.path, tmp_path / "blank.roi")
    start = desk.clock.calendar
    for name, paces in (("A", (10, 30, -3600)), ("B", (10, 10, 40))):
        desk.path, desk.clock.calendar = Path(shutil.copy(blank, tmp_path / f"{name}.roi")), start
        desk.restart(name)
        for seconds in paces:
            desk.clock.calendar += timedelta(seconds=seconds)
            desk.finish(0)
    for order in ("AB", "BA"):
        shutil.copy(blank, path := tmp_path / f"{order}.roi")
        with Store.open(path) as store:
            merge(store, [tmp_path / f"{name}.roi" for name in order], start)
            for kind in Kind:
                for hidden in (False, True):
                    out = tmp_path / f"{order}-{kind}-{hidden}.csv"
                    export_timings(store, out, request=Request(kind=kind, pseudonyms=hidden))
    files = [[path.read_bytes() for path in sorted(tmp_path.glob(f"{o}-*"))] for o in ("AB", "BA")]
    assert files[0] == files[1]
    assert b"merge" not in b"".join(files[0])
    visits = picked(read_csv(tmp_path / "AB-visits-False.csv"), "annotator", "sentence_id")
    assert visits == ["A s0", "B s0", "B s1", "A s1", "A s2", "B s2"]


def test_deciding_a_disputed_word_is_paid_time_and_no_piecework(desk):
    with desk.session.timer.doing_other_work(WorkKind.ADJUDICATE):
        desk.work(12)
        desk.state.commit(
            Action.ADJUDICATE, tags={(desk.current.sentence.word_ids[1], Layer.UPOS): "X"}
        )
    assert picked(desk.log(kind=Kind.TIMESHEET), "other_seconds", "words") == ["12.000 0"]
    assert "adjudicate ferry X" in picked(desk.log(kind=Kind.EVENTS), "action", "word", "new_tag")


@pytest.mark.parametrize("kind", Kind)
def test_a_confirm_need_not_wait_for_an_export(desk, kind):
    desk.finish()
    shares = []

    def write_meanwhile(share):
        shares.append(share)
        with desk.store.database.impatient():
            desk.state.journal.record([Event(Action.PAUSE, 1, desk.clock.now())], None)

    with Store.open(desk.path) as reader:
        export_timings(reader, desk.folder / "t.csv", write_meanwhile, Request(kind=kind))
    assert len(shares) > 1
    assert read_csv(desk.folder / "t.csv")


def test_help_has_examples_and_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "annotator_app", "timings", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "--period last-week" in done.stdout
    assert "typer" in imported
    assert not imported & {"PySide6", "numpy", "openpyxl"}
