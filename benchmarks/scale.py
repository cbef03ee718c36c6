"""Large pools and much finished work, in the real window."""

import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from corpora import COLUMNS, read
from latency import TYPING, Typist, idle, make_project, measure_opening, measure_typing, report
from reading import run_new

from annotator_app.project.importing import ExistingTags

RERANKINGS = [("en_ewt", 1000, 300), ("brown", 20_000, 2000), ("la_perseus", 1000, 2000)]
"""The corpus, its confirmed sentences, and the target in milliseconds."""
RARE = 5
AWAY_SECONDS = 10


def measure_reranking(corpora: Path, folder: Path) -> None:
    for name, n_confirmed, target in RERANKINGS:
        project = folder / f"{name}.roi"
        make_project(corpora / name / "train.conllu", project, n_confirmed, ExistingTags.IGNORE)
        typist = Typist(project)
        report(f"{name}: first ranking", [typist.await_ranking()])
        typist.skip()
        seconds = [typist.confirm() + typist.await_ranking() for _ in range(40)]
        report(f"{name}, {n_confirmed:,} tagged: Enter to ranking", seconds, target)
        typist.close()


def grown_text(corpora: Path, n_words: int) -> Iterator[list[str]]:
    """Brown over and over, with most rare words respelt each time, and no sentence repeated.

    The vocabulary so grows about as Heaps' law has it, to some 300,000 types at ten million words.
    """
    sentences = [sentence.words for sentence in read(corpora, "brown", "train").sentences]
    forms, types, counts = np.unique(np.concatenate(sentences), False, True, True)
    forms, random, cuts = (
        forms.tolist(),
        np.random.default_rng(0),
        np.cumsum([*map(len, sentences)]),
    )
    for copy in range(-(-n_words // len(types))):
        is_new = (counts < RARE) & (random.random(len(forms)) < (copy > 0) * 0.8)
        spellings = [
            f[:1] + chr(97 + copy) + f[1:] if new else f
            for f, new in zip(forms, is_new, strict=True)
        ]
        for sentence in np.split(types, cuts[:-1]):
            sentence = sentence.copy()
            if copy:
                sentence[random.integers(len(sentence))] = random.choice(types)
            yield [spellings[word] for word in sentence.tolist()]
            if (n_words := n_words - len(sentence)) <= 0:
                return


def write_pool(corpora: Path, path: Path, n_words: int) -> None:
    vocabulary = set()
    with path.open("w", encoding="utf-8") as out:
        for number, words in enumerate(grown_text(corpora, n_words)):
            vocabulary.update(words)
            out.write(f"# sent_id = {number}\n# text = {' '.join(words)}\n")
            out.writelines(f"{n}\t{word}" + "\t_" * 8 + "\n" for n, word in enumerate(words, 1))
            out.write("\n")
    print(f"\n{n_words:,} words, {number + 1:,} sentences, {len(vocabulary):,} types", flush=True)


def measure_large_pool(corpora: Path, folder: Path, n_words: int) -> None:
    write_pool(corpora, pool := folder / "pool.conllu", n_words)
    seconds, megabytes, _ = run_new(pool, "--column", COLUMNS["brown"], keep=True)
    print(f"import: {seconds:.0f} s (target 120), {megabytes:.0f} MB (target 2,000)", flush=True)
    pool.unlink()
    project, tagged = pool.with_suffix(".roi"), folder / "tagged.conllu"
    first = read(corpora, "brown", "test").sentences[:1000]
    tagged.write_text("".join(sentence.conllu for sentence in first), "utf-8")
    add = ["-m", "annotator_app", "add", project, tagged, "--existing-tags", "confirmed"]
    subprocess.run([sys.executable, *add], check=True, capture_output=True)
    measure_opening("launch to first sentence", project, 3000)
    # In a process of its own, so that its peak memory is the window's alone.
    subprocess.run([sys.executable, __file__, project], check=True)


def measure_window(project: Path) -> None:
    measure_typing(project, 60, ranking_target=5000)
    peak = Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
    print(f"window: {int(peak) / 1024:.0f} MB at most (target 2,000)", flush=True)


def measure_idleness(project: Path) -> None:
    typist = Typist(project)
    typist.confirm()
    typist.await_ranking()
    typist.press(*TYPING[0])
    idle(20)  # The autosave and the first backup fall within this.
    started = time.process_time()
    idle(AWAY_SECONDS)
    print(f"away for {AWAY_SECONDS} s: {1000 * (time.process_time() - started):.1f} ms of CPU")
    typist.close()


if __name__ == "__main__":
    from annotator_app.gui.shell.application import create_application

    application = create_application()
    measure_window(Path(sys.argv[1]))
