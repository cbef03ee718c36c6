"""Four layers in the real window: keys for a mended word, waiting, and memory.

    xvfb-run -a -s "-screen 0 1366x768x24" python benchmarks/layers_at_the_desk.py CORPORA

The typist is simulated. It knows the gold analyses, mends words in reading order, and takes the
fewest keys for each, which are then really sent to the window. Those that spell a lemma which no
completion offers are counted apart.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter, deque
from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import replace
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from editing import send
from latency import HEADING, Typist, report
from layers import FOUR
from PySide6.QtCore import Qt
from reading import run_new

from annotator_app.corpus.feats import parse_features
from annotator_app.corpus.layers import NONE, Layer, named
from annotator_app.corpus.reading import Document, read_documents
from annotator_app.corpus.sentence import Analysis
from annotator_app.corpus.tags.tagset import Tagset, load_tagset
from annotator_app.gui.annotate.annotation_page import AnnotationPage
from annotator_app.gui.common.keys import STRIDE
from annotator_app.gui.shell.application import create_application
from annotator_app.project.importing import ExistingTags, Import, add_documents, create_project
from annotator_app.project.store import Store
from annotator_app.session.choices import completions_for
from annotator_app.session.open_sentence import OpenSentence
from annotator_app.session.session import Session
from annotator_app.simulation.gold import Gold

Slot = tuple[int, Layer]
PARTS = ["keystrokes", "waiting", "memory"]
TYPING = [
    *((Qt.Key.Key_Tab, ""), (Qt.Key.Key_2, "2"), (Qt.Key.Key_Home, "")),
    *((Qt.Key.Key_Up, ""),) * 3,
    *((Qt.Key.Key_N, "n"), (Qt.Key.Key_Space, " "), (Qt.Key.Key_Home, "")),
    *((Qt.Key.Key_Down, ""), (Qt.Key.Key_N, "n"), (Qt.Key.Key_Escape, "")),
    *((Qt.Key.Key_Down, ""), (Qt.Key.Key_A, "a"), (Qt.Key.Key_Return, "")),
    *((Qt.Key.Key_Down, ""), (Qt.Key.Key_A, "a"), (Qt.Key.Key_Return, "")),
]


def open_project(path: Path, document: Document, n_confirmed: int) -> Typist:
    shuffled = random.Random(0).sample(document.sentences, len(document.sentences))
    perseus = load_tagset("perseus")
    odd = Tagset.of(tag for tag in document.counts(Layer.XPOS) if not perseus.allows(tag))
    xpos = Tagset([*perseus.tags.values(), *odd.tags.values()], (), perseus.categories)
    pool = replace(document, sentences=shuffled[n_confirmed:])
    tagsets = {Layer.UPOS: load_tagset("upos"), Layer.XPOS: xpos}
    create_project(path, Import([pool], FOUR, ExistingTags.IGNORE), tagsets)
    if n_confirmed:
        confirmed = replace(document, sentences=shuffled[:n_confirmed], digest="confirmed")
        with Store.open(path) as store:
            add_documents(store, Import([confirmed], FOUR, ExistingTags.CONFIRMED))
    typist = Typist(path)
    typist.window.resize(1366, 768)
    return typist


def moves(sentence: OpenSentence, slot: Slot) -> Iterator[tuple[str, Slot]]:
    (word, layer), last, slots = slot, len(sentence) - 1, sentence.slots()
    steps = {"Left": -1, "Right": 1, "Ctrl+Left": -STRIDE, "Ctrl+Right": STRIDE}
    for key, step in (steps | {"Home": -last, "End": last}).items():
        yield key, (min(max(word + step, 0), last), layer)
    for key, step in (("Up", -1), ("Down", 1)):
        if 0 <= (row := FOUR.index(layer) + step) < len(FOUR):
            yield key, (word, FOUR[row])
    for key, step in (("Tab", 1), ("Shift+Tab", -1)):
        start = slots.index(slot)
        around = (slots[(start + step * n) % len(slots)] for n in range(1, len(slots) + 1))
        yield key, next((other for other in around if sentence.is_doubtful(*other)), slot)


def way_to(sentence: OpenSentence, is_goal: Callable[[Slot], bool]) -> list[str]:
    ways, queue = {sentence.slot: []}, deque([sentence.slot])
    while not is_goal(slot := queue.popleft()):
        for key, other in moves(sentence, slot):
            if other not in ways:
                ways[other] = [*ways[slot], key]
                queue.append(other)
    return ways[slot]


def spellings(layer: Layer, value: str, now: str | None) -> Iterator[str]:
    """What a person might type for a value."""
    if layer is Layer.FEATS and value != NONE:
        wanted, present = parse_features(value), parse_features(now)
        changed = {name: its for name, its in wanted.items() if present.get(name) != its}
        removed = [f"-{name}" for name in present.keys() - wanted.keys()]
        for terms in ([*changed.values(), *removed], [NONE, *wanted.values()]):
            yield from (" ".join(term[:n] for term in terms).lower() for n in range(1, 6))
    for whole in (value.replace("-", ""), value):
        yield from (whole[:n] for n in range(1, len(whole) + 1))


def way_to_type(session: Session, visit: OpenSentence, value: str) -> list[str]:
    ways = []
    for typed in spellings(visit.layer, value, visit.tag_at(*visit.slot)):
        if not typed[0].isdecimal() and value in (found := completions_for(session, visit, typed)):
            keys = ["Space" if key == " " else key for key in typed]
            ways.append([*keys, *["Down"] * found.index(value), "Return"])
    return min(ways, key=len)


class Step(NamedTuple):
    layer: Layer | None
    """Where the cursor must be. A digit works in any row."""
    keys: list[str]
    is_spelling: bool = False


def best_steps(session: Session, visit: OpenSentence, gold: Analysis) -> tuple[int, list[Step]]:
    """The fewest keys for the word at the cursor. Steps are tried out on copies of the visit."""
    if (shown := visit.analysis(visit.cursor)) == gold:
        return 0, []
    offers = [analysis for analysis, _ in visit.alternatives]
    if gold in offers:
        return 1, [Step(None, [str(offers.index(gold) + 1)])]
    options = [
        (Step(None, [str(n)]), dict(zip(FOUR, analysis, strict=True)))
        for n, analysis in enumerate(offers, 1)
        if analysis[:3] == gold[:3] != shown[:3]
    ][:1]
    for layer, value, now in zip(FOUR, gold, shown, strict=True):
        if value != now:
            (there := copy(visit)).layer = layer
            keys = way_to_type(session, there, value)
            is_in_full = layer is Layer.LEMMA and len(keys) > len(value)
            options.append((Step(layer, keys, is_in_full), {layer: value}))
    plans = []
    for step, tags in options:
        (after := copy(visit)).layer = step.layer or visit.layer
        for layer, tag in tags.items():
            after.set_tag(layer, tag)
        session._state.opener.follow_correction(after)
        n_keys, steps = best_steps(session, after, gold)
        n_keys += abs(FOUR.index(after.layer) - FOUR.index(visit.layer)) + len(step.keys)
        plans.append((n_keys, [step, *steps]))
    return min(plans, key=itemgetter(0))


def mend(page: AnnotationPage, word: int, gold: Analysis) -> Counter[str]:
    sentence, counts = page.session.current, Counter()

    def press(kind: str, keys: list[str]) -> None:
        counts[kind] += len(keys)
        for key in keys:
            send(page, key)

    while sentence.analysis(word) != gold:
        assert counts.total() < 200, (sentence.analysis(word), gold, page.editor.typed)
        (there := copy(sentence)).cursor = word
        _, (step, *others) = best_steps(page.session, there, gold)
        goals = {(word, layer) for layer in FOUR if step.layer in (None, layer)}
        counts["by one digit"] += not (
            step.layer or others or counts["tagging"] + counts["spelling"]
        )
        counts["lemmas in full"] += step.is_spelling
        press("moving", way_to(sentence, goals.__contains__))
        press("spelling" if step.is_spelling else "tagging", step.keys)
    return counts


def measure_keystrokes(document: Document, folder: Path, n_measured: int) -> None:
    gold = Gold.of_document(document, FOUR).fully_tagged()
    index_of = {name: n for n, name in enumerate(gold.names)}
    sentences = [sentence for sentence in document.sentences if sentence.name in index_of]
    typist = open_project(folder / "typing.roi", replace(document, sentences=sentences), 0)
    page, counts = typist.page, Counter()
    for n in range(200 + n_measured):
        sentence = page.session.current
        analyses = zip(*gold.sentence(index_of[sentence.sentence.name]).values(), strict=True)
        for word, analysis in enumerate(analyses):
            if n < 200:
                sentence.cursor = word
                page.session.set_tags(dict(zip(FOUR, analysis, strict=True)))
            elif sentence.analysis(word) != analysis:
                counts += mend(page, word, analysis) + Counter(mended=1)
            counts["words"] += n >= 200
        typist.await_ranking()
        send(page, "Return")
    each = {kind: count / counts["mended"] for kind, count in counts.items()}
    print(
        f"{counts['mended']} of the {counts['words']} words of sentences 201-{n + 1} were mended: "
        f"{each['moving'] + each['tagging']:.2f} keys each (target 4), {each['moving']:.2f} to "
        f"move and {each['tagging']:.2f} to tag; {each['by one digit']:.0%} by one digit. "
        f"Besides, {counts['lemmas in full']} lemmas took {counts['spelling']} keys to spell."
    )
    typist.close()


def measure_waiting(typist: Typist, n_sentences: int, ranking_target: int) -> None:
    report("first ranking after opening", [typist.await_ranking()])
    typist.skip()
    report("key to paint, worker idle", [typist.press(*key) for key in TYPING * 8], 16)
    rankings = [typist.confirm() + typist.await_ranking() for _ in range(n_sentences)]
    keys, enters = [], []
    for _ in range(n_sentences):
        enters.append(typist.confirm())
        keys += [typist.press(*key) for key in TYPING if typist.loop.busy]
        send(typist.page, "Escape")
    report("key to paint, retraining", keys, 16)
    report("Enter to next sentence", enters, 50)
    report("Enter to fresh ranking", rankings, ranking_target)
    typist.close()


def measure_memory(document: Document, folder: Path, n_words: int) -> None:
    """The text over and over, with a fifth of its longer words and their lemmas respelt."""
    draw, pool = random.Random(0), folder / "pool.conllu"
    with pool.open("w", encoding="utf-8") as out:
        for turn in range(-(-n_words // document.n_words)):
            mark = chr(97 + turn % 26) + chr(97 + turn // 26)
            for line in "".join(sentence.conllu for sentence in document.sentences).split("\n"):
                if line.startswith("#") or "-" in (cells := line.split("\t"))[0]:
                    continue
                if line and len(cells[1]) > 4 and draw.random() < 0.2:
                    cells[1:3] = (mark + cell for cell in cells[1:3])
                out.write("\t".join(cells) + "\n")
    seconds, megabytes, _ = run_new(pool, "--layers", named(FOUR), keep=True)
    print(f"import of {n_words:,} words with suggestions: {seconds:.0f} s, {megabytes:.0f} MB")
    (tagged := folder / "tagged.conllu").write_text(
        "".join(sentence.conllu for sentence in document.sentences), "utf-8"
    )
    add = ["add", project := pool.with_suffix(".roi"), tagged, "--existing-tags", "confirmed"]
    subprocess.run([sys.executable, "-m", "annotator_app", *add], check=True, capture_output=True)
    # In a process of its own, so that its peak memory is the window's alone.
    subprocess.run([sys.executable, __file__, project, "--only", "window"], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--only", nargs="+", choices=[*PARTS, "window"], default=PARTS)
    parser.add_argument("--sentences", type=int, default=100, help="for the typist, after 200")
    arguments = parser.parse_args()
    application = create_application()
    if arguments.only == ["window"]:
        measure_waiting(Typist(arguments.corpora), 20, 5000)
        peak = Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
        print(f"window: {int(peak) / 1024:.0f} MB at most (target 1,500)")
        return
    (document,) = read_documents([arguments.corpora / "la_perseus" / "train.conllu"])
    print(f"Qt on {application.platformName()}\n{HEADING}")
    with tempfile.TemporaryDirectory() as name:
        os.environ.update({f"XDG_{kind}_HOME": name for kind in ("CONFIG", "DATA", "CACHE")})
        if "waiting" in arguments.only:
            for n_confirmed in (200, 1000):
                print(f"{n_confirmed:,} sentences confirmed")
                typist = open_project(Path(name, f"{n_confirmed}.roi"), document, n_confirmed)
                measure_waiting(typist, 40, 1000)
        if "keystrokes" in arguments.only:
            measure_keystrokes(document, Path(name), arguments.sentences)
        if "memory" in arguments.only:
            measure_memory(document, Path(name), 1_000_000)


if __name__ == "__main__":
    main()
