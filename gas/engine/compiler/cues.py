"""The magnitudes of an effect's or an ability's cues."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Final

from gas.definitions import Cue
from gas.engine.compiler.writer import Writer
from gas.engine.formula.fields import value_kind
from gas.engine.formula.scope import NUMBER, Term, shadowable
from gas.errors import Path

if TYPE_CHECKING:
    from gas.engine.formula.translate import Translator

# The code of a `change` is a table of the holder's attributes as they were before.
NO_CHANGE: Final = shadowable(Term("owner._values", "change"))


@value_kind("change", "the change to each attribute; write change.Health or the like")
def _change(t: Translator, before: Term, name: str) -> Term:
    name = t.vocabulary.attribute(name)
    return Term(f"(owner._values.get({name!r}, 0.0) - {before.code}.get({name!r}, 0.0))", NUMBER)


def _magnitude(cue: str | Cue) -> float | str | None:
    return cue.magnitude if isinstance(cue, Cue) else None


def has_formula_magnitude(cues: Sequence[str | Cue]) -> bool:
    return any(isinstance(_magnitude(cue), str) for cue in cues)


def magnitudes(w: Writer, path: Path, cues: Sequence[str | Cue], default: Callable[[], str]) -> str:
    """Code for a tuple with the magnitude of each cue."""
    codes = [
        default() if written is None else w.number((*path, "cues", index, "magnitude"), written)
        for index, written in enumerate(map(_magnitude, cues))
    ]
    return f"({''.join(code + ', ' for code in codes)})"


def write_cue(
    w: Writer, actor: str, tag: str, source: str, size: str, tags: str, params: str = "EMPTY"
) -> None:
    """Queue a one-shot cue, if anyone listens. It plays even on a despawned actor.

    The record is made bare and then filled in, which takes a third of the time of a call.
    """
    with w.block(f"if {actor}._subscribed_topics & CUES"):
        w.line("cue = bare(GameplayCue); cue.time = kernel.now / SECOND; cue.phase = 'burst'")
        w.line(f"cue.actor = {actor}; cue.tag = {tag}; cue.source = {source}")
        w.line(f"cue.magnitude = {size}; cue.tags = {tags}; cue.params = {params}")
        w.line("cue.stacks = 1; cue.cause = cue.instance = None; kernel.notices.append(cue)")


class OneShotCues:
    """The cues of an instant effect or of a tick.

    They are queued first, ahead of what the effect causes. Those whose magnitude is a formula get
    it last, once the effect's modifiers and tasks have run.
    """

    def __init__(self, w: Writer, path: Path, cues: Sequence[str | Cue]) -> None:
        self.w, self.path, self.cues = w, path, cues
        self.late = has_formula_magnitude(cues)
        self._size = "0.0"

    @contextmanager
    def queuing(self, size: str) -> Iterator[list[str]]:
        """Wrap the code that queues them, and give it a first magnitude for each."""
        w, self._size = self.w, size
        if self.late:
            self._scope = w.scope.plus(change=shadowable(Term("before", "change")))
            if any("change" in str(_magnitude(cue)) for cue in self.cues):
                w.line("before = owner._values.copy()")
            w.line("first_cue = len(kernel.notices)")
        yield [
            size if written is None or isinstance(written, str) else repr(float(written))
            for written in map(_magnitude, self.cues)
        ]
        if self.late:
            w.line("queued = kernel.notices[first_cue:]")

    def complete(self) -> None:
        if self.late:
            w, outer = self.w, self.w.scope
            w.scope = self._scope
            w.line("if kernel.woken: kernel.react()")
            sizes = magnitudes(w, self.path, self.cues, lambda: self._size)
            w.line(f"set_magnitudes(queued, {sizes})")
            w.scope = outer
