"""The `duration` key of an effect."""

from __future__ import annotations

from typing import Final

from gas import limits
from gas.definitions import GameplayEffect
from gas.engine.compiler.stats import modified
from gas.engine.compiler.writer import Writer
from gas.engine.formula.scope import Term
from gas.errors import Path

INFINITE: Final = "infinite"


def is_timed(written: GameplayEffect) -> bool:
    return written.duration not in (None, INFINITE)


def duration_term(w: Writer, path: Path, written: GameplayEffect) -> Term:
    """The seconds that a timed effect lasts."""
    at = (*path, "duration")
    term = w.formula(at, written.duration or 0)
    if isinstance(term.constant, float) and term.constant > limits.SECONDS:
        w.build.report(at, f'at most {limits.SECONDS:g} seconds, or "{INFINITE}"')
    elif isinstance(written.duration, float) and written.duration <= 0:
        w.build.report(at, "a duration is above zero; an instant effect has none")
    return modified(w, path, "duration", term)
