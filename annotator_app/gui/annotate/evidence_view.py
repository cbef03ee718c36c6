"""How the word at the cursor has been tagged so far."""

from html import escape
from typing import Final

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QTextBrowser

from annotator_app.gui.common.script import in_family, running
from annotator_app.gui.common.theme import colours
from annotator_app.gui.common.value_text import in_brief
from annotator_app.session.search.evidence import Evidence, Use
from annotator_app.session.search.tagged_text import Line
from annotator_app.session.session import Session
from annotator_app.wording import counted

_DELAY_MS: Final = 90
_LONGEST_WORD: Final = 40


class EvidenceView(QTextBrowser):
    """It waits until the cursor rests, so that it slows no key."""

    def __init__(self, session: Session) -> None:
        super().__init__(openLinks=False)
        self._session = session
        self._shown: tuple[object, ...] = ()
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._fill)
        self.setAccessibleName("Evidence")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.document().setDocumentMargin(8)

    def set_family(self, family: str) -> None:
        self.document().setDefaultFont(in_family(self.font(), family))
        self._shown = ()
        self.present()

    def present(self) -> None:
        session = self._session
        sentence = None if session.timer.paused or self.isHidden() else session.current
        state = sentence, sentence and sentence.slot, session.corpus.revision, session.settings
        if state != self._shown:
            self._shown = state
            self._timer.start()

    def stop(self) -> None:
        self._timer.stop()

    def _fill(self) -> None:
        session = self._session
        if session.current is None or session.timer.paused or self.isHidden():
            self._shown = ()
            self.clear()
        else:
            quiet = colours(self.palette()).quiet.name()
            self.setHtml(_page(session.corpus.evidence.on(session.current), quiet))


def _page(evidence: Evidence, quiet: str) -> str:
    word = escape(running([evidence.word[:_LONGEST_WORD]], right_to_left=False))
    tagged = (
        f"tagged {counted(evidence.times, 'time')}" if evidence.times else "not tagged elsewhere"
    )
    parts = [
        f"<div dir='ltr'><b>{word}</b>&nbsp; <span style='color:{quiet}'>{tagged}</span></div>"
    ]
    if evidence.listed:
        listed = ", ".join(f"<nobr><b>{escape(tag)}</b></nobr>" for tag in evidence.listed)
        parts.append(f"<div dir='ltr' style='margin-top:6px'>In the lexicon: {listed}</div>")
    return "".join([*parts, *(_use(use, evidence, quiet) for use in evidence.uses)])


def _use(use: Use, evidence: Evidence, quiet: str) -> str:
    tag = escape(running([in_brief(evidence.layer, use.tag)], right_to_left=False))
    share = f"{use.times:,} ({use.times / evidence.times:.0%})"
    heading = f"<div dir='ltr' style='margin-top:6px'><b>{tag}</b>&nbsp; {share}</div>"
    return heading + "".join(_example(line, evidence.right_to_left, quiet) for line in use.examples)


def _example(line: Line, right_to_left: bool, quiet: str) -> str:
    before, word, after = (
        escape(running(words, right_to_left)) for words in (line.before, [line.word], line.after)
    )
    return (
        f"<div dir='{'rtl' if right_to_left else 'ltr'}' style='margin:0 10px; color:{quiet}'>"
        f"{before} <b>{word}</b> {after}</div>"
    )
