"""`self-test`: the program's main job on the demo story, with each result checked."""

import csv
import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout
from importlib.resources import files
from io import StringIO
from pathlib import Path
from typing import Final

import typer
from numba.core.event import install_recorder

from annotator_app.corpus.layers import Layer
from annotator_app.corpus.reading import read_document
from annotator_app.corpus.sentence import Tags
from annotator_app.gui.shell.self_test_driver import check, self_test_driver
from annotator_app.wording import counted

_Command = Callable[..., None]

_N_AT_ONCE: Final = 5
_N_CONFIRMED: Final = 25
_LEAST_ACCURACY: Final = 0.6
"""On the other sentences. Calling every word a noun scores under 0.3."""


def run_trial(app: typer.Typer, folder: Path, *, may_compile: bool) -> None:
    def command(*arguments: object) -> None:
        with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
            status = app([str(argument) for argument in arguments], standalone_mode=False)
        if status:  # typer returns that of an interrupt.
            raise typer.Exit(status)

    story, project = _demo_file("island-tagged.conllu", folder), folder / "story.roi"
    answers = {s.name: s.upos for s in read_document(story, Layer.UPOS).sentences}
    command("new", project, story, "--existing-tags=ignore")
    _tell(f"Created a project of {counted(len(answers), 'sentence')}.")
    with install_recorder("numba:compile") as compilations:
        confirmed = _annotate(project, answers)
        _export(command, project, answers, confirmed)
    _import_prose(command, folder)
    _tell("Compiled the tagger." if compilations.buffer else "The tagger was already compiled.")
    check(may_compile or not compilations.buffer, "the tagger had to be compiled")


def _annotate(project: Path, answers: Mapping[str, Tags]) -> list[str]:
    confirmed, n_early = [], 0
    with self_test_driver() as annotator:
        annotator.open(project)
        for number in range(1, _N_CONFIRMED + 1):
            n_early += not annotator.has_model
            confirmed.append(annotator.annotate(answers))
            if number % _N_AT_ONCE == 0:
                annotator.await_model()
        annotator.quit()
    _tell(f"Confirmed {len(confirmed)} by key, {n_early} of them before there was a model.")
    return confirmed


def _export(
    command: _Command, project: Path, answers: Mapping[str, Tags], confirmed: Sequence[str]
) -> None:
    for suffix in (".conllu", ".xlsx"):
        command("export", project, out := project.with_name(f"out{suffix}"), "--unconfirmed=omit")
        exported = {s.name: s.upos for s in read_document(out, Layer.UPOS).sentences}
        typed = {name: answers[name] for name in confirmed}
        check(exported == typed, f"the export to {suffix} differs from what was typed")

    command("timings", project, out := project.with_suffix(".csv"))
    with out.open(encoding="utf-8-sig", newline="") as log:
        visited = [row["sentence_id"] for row in csv.DictReader(log)]
    check(visited == confirmed, "the timing log differs from what was done")
    _tell("The exports and the timing log hold what was typed.")

    command("export", project, out := project.with_suffix(".jsonl"), "--unconfirmed=predict")
    rows = map(json.loads, out.read_bytes().splitlines())
    predicted = {row["id"]: row["tags"] for row in rows if row["id"] not in confirmed}
    check(len(predicted) == len(answers) - len(confirmed), "an export left sentences out")
    hits = [
        a == b for name in predicted for a, b in zip(predicted[name], answers[name], strict=True)
    ]
    accuracy = sum(hits) / len(hits)
    check(accuracy >= _LEAST_ACCURACY, f"the model got only {accuracy:.0%} of the tags right")
    _tell(f"The model agrees with {accuracy:.0%} of the story's other tags.")


def _import_prose(command: _Command, folder: Path) -> None:
    prose, project = folder / "prose.txt", folder / "prose.roi"
    prose.write_text("The ferry was late. Nobody minded, and we ate.\n", "utf-8")
    command("new", project, prose, "--format=text")
    command("export", project, out := project.with_suffix(".conllu"))
    sentences = [" ".join(s.words) for s in read_document(out, Layer.UPOS).sentences]
    expected = ["The ferry was late .", "Nobody minded , and we ate ."]
    check(sentences == expected, f"raw text was split as {sentences}")
    _tell("Split raw text into sentences and words.")


def _demo_file(name: str, folder: Path) -> Path:
    (folder / name).write_bytes((files("resources") / "demo" / name).read_bytes())
    return folder / name


def _tell(message: str) -> None:
    print(message, flush=True)
