"""What each key means: moving, typing a tag, and the commands that end a visit."""

from collections.abc import Callable
from typing import Final

from annotator_app.corpus.tags.tagset import composed
from annotator_app.errors import ConflictError
from annotator_app.project.records import Action, Mark
from annotator_app.session.completion import complete
from annotator_app.session.editing.batch_edits import Place
from annotator_app.session.open_sentence import OpenSentence
from annotator_app.session.session import Session

_STEP_NAMES: Final = {
    Action.TAG: "tag",
    Action.CONFIRM: "confirmation",
    Action.SKIP: "skip",
    Action.EXCLUDE: "exclusion",
    Action.FLAG: "change of a flag",
    Action.MARK: "change of a mark",
    Action.BATCH: "batch edit",
    Action.TAGSET: "change of the tagset",
    Action.REPAIR: "repair",
    Action.ADJUDICATE: "decision",
}


class Editor:
    """All but `undo` and `redo` need an open sentence.

    Attributes:
        typed: The start of a tag, or None when none is being typed.
        highlighted: The index of the completion that `accept` would take.
        message: A remark on the last command, for the owner to show and clear.
    """

    def __init__(self, session: Session) -> None:
        self.session = session
        self.typed: str | None = None
        self.highlighted = 0
        self.message = ""

    @property
    def _current(self) -> OpenSentence:
        assert self.session.current is not None
        return self.session.current

    @property
    def is_looking(self) -> bool:
        """Whether the open sentence was chosen from a list, and not served."""
        return self.session.current is not None and self._current.is_under_review

    def perform(self, command: Callable[[], None], *, needs_sentence: bool, begins: bool) -> None:
        """While the sentence is hidden by a pause, any command only brings it back.

        Args:
            begins: Whether it counts as work on the sentence, which then never changes by itself.
        """
        session = self.session
        if session.timer.paused:
            session.timer.resume()
        elif session.current or not needs_sentence:
            if session.current and needs_sentence and begins:
                session.current.is_begun = True
            command()
            session.fill_in()
        else:
            session.advance()  # In case the file could not be read the last time.

    def completions(self) -> list[str]:
        return [] if self.typed is None else list(self._matching(self.typed))

    def tag_in_view(self) -> str | None:
        """The highlighted completion while a tag is being typed, else the tag at the cursor."""
        if self.typed is None:
            return self._current.tags[self._current.cursor]
        return completions[self.highlighted] if (completions := self.completions()) else None

    def type(self, text: str, fallback: str = "") -> None:
        """A tag's key or an alternative's digit acts at once, unless a tag is being typed.

        Args:
            fallback: What the same key gives on a Latin layout. It counts if `text` means nothing.
        """
        if fallback and not self._means_something(text) and self._means_something(fallback):
            text = fallback
        if self.typed is None and (tag := self.session.tagset.by_key.get(composed(text))):
            self.choose(tag)
        elif self.typed is None and len(text) == 1 and text.isdecimal():
            self._pick(int(text))
        else:
            self.typed, self.highlighted = (self.typed or "") + text, 0

    def begin_typing(self) -> None:
        self.type("")

    def erase(self) -> None:
        self.typed, self.highlighted = (self.typed or "")[:-1] or None, 0

    def cancel(self) -> None:
        self.typed, self.highlighted = None, 0

    def escape(self) -> None:
        """Stop typing; with nothing typed, go back from a sentence that is only looked at."""
        if self.typed is None and self.is_looking:
            self._go_back()
        self.cancel()

    def highlight(self, step: int) -> None:
        self.highlighted = (self.highlighted + step) % max(len(self.completions()), 1)

    def choose(self, tag: str) -> None:
        """Tag the word, and move on."""
        self.cancel()
        self.session.set_tag(tag)
        self.move_by(1)

    def accept(self) -> None:
        """Take the highlighted completion, else the tag on show, and move on."""
        if (tag := self.tag_in_view()) and self.typed is not None:
            self.choose(tag)
            return
        if tag:
            self._current.accepted.add(self._current.cursor)
        self.move_by(1)

    def move_to(self, word: int) -> None:
        if self._settle():
            self._current.cursor = min(max(word, 0), len(self._current) - 1)

    def move_by(self, step: int) -> None:
        self.move_to(self._current.cursor + step)

    def move_to_end(self) -> None:
        self.move_to(len(self._current) - 1)

    def jump_to_doubtful(self, step: int) -> None:
        if not self._settle():
            return
        current = self._current
        around = ((current.cursor + step * n) % len(current) for n in range(1, len(current) + 1))
        if (word := next(filter(current.is_doubtful, around), None)) is None:
            self.message = "No doubtful words are left."
        else:
            current.cursor = word

    def enter(self) -> None:
        """Finish the tag that is being typed; with none, confirm."""
        if self.typed is None:
            self.confirm()
            return
        cursor = self._current.cursor
        self.accept()
        if self.typed is None and self._current.cursor == cursor:
            self.message = "That was the last word. Enter again confirms the sentence."

    def confirm(self, *, with_duplicates: bool = False) -> None:
        if not self._settle():
            return
        if None in (tags := self._current.tags):
            self.move_to(tags.index(None))
            self.message = "This word needs a tag first."
            return
        self.session.confirm(with_duplicates=with_duplicates)
        self.session.advance()

    def skip(self) -> None:
        if self.is_looking:
            self._go_back()
            return
        is_skipped = self.session.skip()
        self.cancel()
        self.session.advance()
        self.message = "Skipped. It will come back after the others." * is_skipped

    def exclude(self) -> None:
        self.session.exclude()
        self.cancel()
        self.session.advance()
        self.message = "Excluded. Review ▸ Sentences can restore it."

    def toggle_unsure(self) -> None:
        if self._settle():
            sentence, word = self._current.sentence, self._current.cursor
            mark = None if sentence.unsure[word] else Mark.UNSURE
            self.session.edits.mark_words([Place(sentence.id, word)], mark)

    def retag(self) -> None:
        if self.session.settings.hide_suggestions:
            self.message = "Suggestions are hidden in the settings."
        elif self.session.status.withholds_suggestions(self._current):
            self.message = "This sentence is to be tagged without suggestions."
        elif not self.session.training.status().has_model:
            self.message = "There is no model yet."
        else:
            self.cancel()
            self.session.retag()
            self.session.advance()

    def undo(self) -> None:
        if self.typed is None:
            self._replay(Action.UNDO, "Took back the last")
        self.cancel()

    def redo(self) -> None:
        self.cancel()
        self._replay(Action.REDO, "Restored the")

    def _go_back(self) -> None:
        self.session.leave()
        self.cancel()
        self.session.advance()

    def _replay(self, action: Action, done: str) -> None:
        try:
            step = self.session.history.replay(action)
            self.message = f"{done} {_STEP_NAMES[step]}." if step else f"Nothing to {action}."
        except ConflictError as error:
            self.message = str(error)
        self.session.advance()

    def _matching(self, typed: str) -> tuple[str, ...]:
        session, current = self.session, self._current
        listed = session.corpus.lexicon_tags(current.sentence.words[current.cursor])
        likeliest = (tag for tag, _ in current.alternatives)
        return complete(typed, session.tagset, (*likeliest, *listed))

    def _means_something(self, text: str) -> bool:
        is_shortcut = composed(text) in self.session.tagset.by_key or text.isdecimal()
        return (self.typed is None and is_shortcut) or bool(
            self._matching((self.typed or "") + text)
        )

    def _pick(self, number: int) -> None:
        alternatives = self._current.alternatives
        if 1 <= number <= len(alternatives):
            self.choose(alternatives[number - 1][0])
        else:
            self.message = f"This word has no alternative {number}."

    def _settle(self) -> bool:
        """Apply the tag that is being typed. A typo is neither applied nor passed over."""
        if self.typed:
            if (tag := self.tag_in_view()) is None:
                return False
            self.session.set_tag(tag)
        self.cancel()
        return True
