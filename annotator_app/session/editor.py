"""What each key means: moving, typing a tag, and the commands that end a visit."""

from typing import Final

from annotator_app.project.records import Action
from annotator_app.session.open_sentence import OpenSentence
from annotator_app.session.session import Session

_STEP_NAMES: Final = {Action.TAG: "tag", Action.CONFIRM: "confirmation", Action.SKIP: "skip"}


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

    def completions(self) -> list[str]:
        """Exact matches, then tags that begin so, then tags that hold it; the likeliest first."""
        if self.typed is None:
            return []
        typed, folded = self.typed, self.typed.casefold()
        chance = dict(self._current.alternatives)

        def order(tag: str) -> tuple[bool, bool, bool, float]:
            name = tag.casefold()
            return tag != typed, name != folded, not name.startswith(folded), -chance.get(tag, 0)

        tagset = self.session.loop.tagset
        return sorted((tag for tag in tagset if folded in tag.casefold()), key=order)

    def tag_in_view(self) -> str | None:
        """The highlighted completion while a tag is being typed, else the tag at the cursor."""
        if self.typed is None:
            return self._current.tags[self._current.cursor]
        return completions[self.highlighted] if (completions := self.completions()) else None

    def type(self, text: str) -> None:
        """A digit picks an alternative, unless a tag is being typed."""
        if self.typed is None and len(text) == 1 and text.isdecimal():
            self._pick(int(text))
        else:
            self.typed, self.highlighted = (self.typed or "") + text, 0

    def begin_typing(self) -> None:
        self.type("")

    def erase(self) -> None:
        self.typed, self.highlighted = (self.typed or "")[:-1] or None, 0

    def cancel(self) -> None:
        self.typed, self.highlighted = None, 0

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
        else:
            self.accept()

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
        self.session.skip()
        self.cancel()
        self.session.advance()
        self.message = "Skipped. It will come back after the others."

    def retag(self) -> None:
        if self.session.loop.model is None:
            self.message = "There is no model yet."
        else:
            self.cancel()
            self.session.retag()
            self.session.advance()

    def undo(self) -> None:
        if self.typed is not None:
            self.cancel()
            return
        step = self.session.undo()
        self.message = f"Took back the last {_STEP_NAMES[step]}." if step else "Nothing to undo."
        self.session.advance()

    def redo(self) -> None:
        self.cancel()
        step = self.session.redo()
        self.message = f"Restored the {_STEP_NAMES[step]}." if step else "Nothing to redo."
        self.session.advance()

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
