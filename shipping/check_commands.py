"""Run the commands of an installed program, with no Python on its PATH, and check the results.

    python -m shipping.check_commands EXECUTABLE [--home FOLDER]

These are the ones that load a library or start a process which the self-test does not.
"""

import argparse
import csv
import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

from annotator_app import DISTRIBUTION
from shipping.contents import PROJECT, ROOT

_STORY: Final = ROOT / "resources" / "demo" / "island-tagged.conllu"
_PROSE: Final = "Паром опоздал на целый час. Никто не сердился, и мы долго пили чай на берегу."
_WINDOWS_NEEDS: Final = ("SYSTEMROOT", "TEMP", "TMP", "USERPROFILE", "LOCALAPPDATA")


class Program:
    def __init__(self, executable: Path, folder: Path, home: Path) -> None:
        self._executable, self.folder = executable.absolute(), folder
        self._environment = {
            name: os.environ[name] for name in _WINDOWS_NEEDS if name in os.environ
        }
        self._environment |= {"HOME": str(home), "LANG": "C.UTF-8", "PATH": str(home / "nothing")}

    def __call__(self, command: str, status: int = 0) -> str:
        """Its output, or with a `status` of failure, its error."""
        print(DISTRIBUTION, command, flush=True)
        done = subprocess.run(
            [self._executable, *command.split()],
            cwd=self.folder,
            env=self._environment,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=900,
        )
        is_right = done.returncode == status and "Traceback" not in done.stderr
        _expect(is_right, f"it ended with {done.returncode}.\n{done.stdout}{done.stderr}")
        return done.stderr if status else done.stdout

    def read(self, name: str) -> str:
        return (self.folder / name).read_text("utf-8-sig")


def check_commands(run: Program) -> None:
    shutil.copy(_STORY, run.folder / "story.conllu")
    _check_help(run)
    _check_files(run)
    _check_team(run)
    _check_research(run)


def _check_help(run: Program) -> None:
    _expect(run("--version").split() == [DISTRIBUTION, PROJECT["version"]], "another version")
    commands = re.findall(r"^  (\S+)", run("--help").split("Commands:")[1], re.MULTILINE)
    helps = {command: run(f"{command} --help") for command in commands}
    _expect("nmlp" in helps["simulate"], "the estimators are not listed")


def _check_files(run: Program) -> None:
    (run.folder / "prose.txt").write_text(_PROSE, "cp1251")
    (run.folder / "english.txt").write_text("The ferry didn't come.", "utf-8")
    run("new work.roi story.conllu --existing-tags confirmed")
    _expect("not utf-8" in run("add work.roi prose.txt --encoding utf-8", status=1), "no reason")
    run("add work.roi prose.txt")  # Its words are checked below, which needs chardet's models.
    status = json.loads(run("status work.roi --json"))
    _expect(status["sentences"] == status["confirmed"] + 2, f"the prose was not added: {status}")
    run("export work.roi work.xlsx --unconfirmed predict")
    run("new again.roi work.xlsx")
    run("export again.roi again.jsonl")
    last = json.loads(run.read("again.jsonl").splitlines()[-1])
    _expect(last["words"][0] == "Никто" and all(last["tags"]), f"a workbook gave back {last}")
    run("report work.roi report.html")
    _expect("<style>" in run.read("report.html"), "the report has no style sheet")
    run("timings work.roi pay.xlsx --kind timesheet")
    run("save-model work.roi work.roimodel")
    run("tag work.roimodel english.txt english.jsonl --tokenizer treebank")
    tagged = json.loads(run.read("english.jsonl"))
    _expect("n't" in tagged["words"] and tagged["tags"][0] == "DET", f"it was tagged as {tagged}")


def _check_team(run: Program) -> None:
    run("new team.roi story.conllu")
    run("hand-out team.roi outbox A B")
    _expect("no new work" in run("merge team.roi outbox/team-A-1.roi"), "work came from nowhere")
    _expect("1 share" in run("take-back team.roi B"), "a share was not taken back")
    _expect(json.loads(run("agreement team.roi --json"))["words"] == 0, "nobody can agree yet")
    _expect(json.loads(run("disputes team.roi --json"))["disputes"] == [], "nor differ")


def _check_research(run: Program) -> None:
    scores = json.loads(run("evaluate story.conllu story.conllu --json"))
    _expect(scores["accuracy"] > 0.9, f"the tagger did not learn its training set: {scores}")
    for jobs in (1, 2):
        run(f"simulate story.conllu story.conllu --out {jobs} --jobs {jobs} --seeds 2 --hours 0.5")
    served = list(csv.DictReader(run.read("2/served.csv").splitlines()))
    _expect(len({(row["strategy"], row["seed"]) for row in served}) == 4, "a run is missing")
    _expect(run.read("1/served.csv") == run.read("2/served.csv"), "processes changed the result")
    for plot in ("2/cost-benefit", "2/cost-reduction"):
        _expect("</svg>" in run.read(f"{plot}.svg"), f"{plot}.svg is not a picture")
        _expect((run.folder / f"{plot}.png").read_bytes()[1:4] == b"PNG", f"nor is {plot}.png")
    options = "--sentences 10 --candidates 20 --seeds 2 --jobs 2 --benefit nmlp --json"
    diagnosis = json.loads(run(f"diagnose story.conllu {options}"))
    _expect(diagnosis["points"][0]["accuracy"]["mean"] > 0.4, f"the diagnosis is {diagnosis}")


def _expect(condition: object, fault: str) -> None:
    if not condition:
        raise SystemExit(f"Failed: {fault}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("executable", type=Path)
    parser.add_argument("--home", type=Path, help="one with a compiled tagger, to save time")
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        home = (arguments.home or Path(folder)).absolute()
        check_commands(Program(arguments.executable, Path(folder), home))
    print("Every result was right.")


if __name__ == "__main__":
    main()
