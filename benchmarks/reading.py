"""Time and memory to import each format, at a usual size and at ten times that; and to refuse.

    python benchmarks/reading.py CORPORA

The usual size is CORPORA/wsj/train.conllu. Each figure is of one whole `roi-annotator new`, less
that of a one-sentence file of the same format. The format `files` is thousands of one-sentence
files of one name, which are also exported, a file for each.
"""

import argparse
import gzip
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from annotator_app import limits
from annotator_app.corpus.formats import conllu
from annotator_app.corpus.formats.registry import WRITERS
from annotator_app.corpus.layers import Layer
from annotator_app.corpus.reading import read_documents
from annotator_app.corpus.sentence import Provenance, Sentence, TaggedSentence
from annotator_app.files.atomic_write import replacing

FORMATS = [*WRITERS, "mrg", "text", "files"]
MEMORY_CAP = 2**30


def write(path: Path, file_format: str, sentences: Sequence[Sentence]) -> None:
    def tagged(s: Sentence) -> TaggedSentence:
        source, status = conllu.retagged(s.conllu, Layer.UPOS, s.xpos), Provenance.IMPORTED
        return TaggedSentence(s.name, s.words, s.xpos, source, status, (status,) * len(s.words))

    with replacing(path) as out:
        if file_format in WRITERS:
            WRITERS[file_format].write(map(tagged, sentences), out)
        for s in sentences if file_format == "mrg" else ():
            leaves = "".join(f"({tag} {word})" for word, tag in zip(s.words, s.xpos, strict=True))
            out.write(f"(S {leaves})\n")
        for s in sentences if file_format == "text" else ():
            out.write(" ".join(s.words) + " ")


def run_new(
    source: Path, *options: str, capped: bool = False, keep: bool = False
) -> tuple[float, float, str]:
    """Seconds, peak megabytes, and what it said on standard error."""
    cap = f"resource.setrlimit(resource.RLIMIT_DATA, ({MEMORY_CAP},) * 2);" * capped
    # The peak is read from /proc, since a child's rusage starts at its parent's size.
    peak = "atexit.register(lambda: print(open('/proc/self/status').read().split('VmHWM:')[1]));"
    code = f"import atexit, resource; {cap}{peak} from annotator_app.cli import main; main()"
    project = source.with_suffix(".roi")
    started = time.perf_counter()
    command = [sys.executable, "-c", code, "new", project, source, *options]
    done = subprocess.run(command, capture_output=True, text=True)
    seconds = time.perf_counter() - started
    assert project.exists() != capped, done.stderr
    if not keep:
        project.unlink(missing_ok=True)
    kilobytes = next(line for line in done.stdout.splitlines() if line.endswith(" kB")).split()[0]
    return seconds, int(kilobytes) / 1024, done.stderr.strip().replace(str(source), source.name)


def measure_growth(folder: Path, sentences: Sequence[Sentence], file_format: str) -> None:
    figures = []
    for part in (sentences[:1], sentences, [*sentences] * 10):
        write(path := folder / "corpus", file_format, part)
        figures.append(run_new(path)[:2])
    (idle_s, idle_mb), *sizes = figures
    cells = "".join(f"{s - idle_s:8.1f} s{mb - idle_mb:6.0f} MB" for s, mb in sizes)
    print(f"{file_format:8}{cells}", flush=True)


def measure_many_files(folder: Path) -> None:
    def seconds(*arguments: object) -> float:
        started = time.perf_counter()
        command = [sys.executable, "-m", "annotator_app", *map(str, arguments)]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return time.perf_counter() - started

    paths = [Path(str(n), "a.txt") for n in range(4000)]
    for n, path in enumerate(paths):
        (folder / path.parent).mkdir()
        (folder / path).write_text(f"Rain/NOUN {n}/NUM falls/VERB\n")
    for n in (1000, 2000, 4000):
        new = seconds("new", f"{n}.roi", *paths[:n])
        export = seconds("export", f"{n}.roi", f"out-{n}", "--per-file")
        print(f"{n:,} files: new {new:.1f} s, export --per-file {export:.1f} s", flush=True)


def measure_refusals(folder: Path) -> None:
    megabytes = 50 * 2**20
    cases = {
        "bomb.gz": gzip.compress(b"a " * 2**25) * 160,
        "one-word.txt": b"a" * megabytes,
        "one-sentence.txt": b"a/X " * (megabytes // 4),
        "one-raw-sentence.txt": b"ab " * (megabytes // 3),
        "one-row.csv": b"a," * (megabytes // 2),
        "brackets.mrg": b"(" * megabytes,
        "brackets.jsonl": b"[" * megabytes,
        "huge.txt": b"",
    }
    for name, data in cases.items():
        (path := folder / name).write_bytes(data)
        if not data:
            os.truncate(path, 10 * limits.BYTES)
        seconds, peak, message = run_new(path, capped=True)
        print(f"{seconds:5.1f} s{peak:5.0f} MB  {message}", flush=True)
        path.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("corpora", type=Path)
    parser.add_argument("formats", nargs="*", default=FORMATS, help="or none, for refusals alone")
    arguments = parser.parse_args()
    (document,) = read_documents([arguments.corpora / "wsj" / "train.conllu"])
    with tempfile.TemporaryDirectory() as folder:
        print(f"{'words':8}{document.n_words:19,}{10 * document.n_words:19,}")
        for file_format in (name for name in arguments.formats if name in FORMATS):
            if file_format == "files":
                measure_many_files(Path(folder))
            else:
                measure_growth(Path(folder), document.sentences, file_format)
        measure_refusals(Path(folder))


if __name__ == "__main__":
    main()
