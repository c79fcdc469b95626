"""The errors that users see, and the wording that they share."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable
from heapq import nlargest

from gas._classes import frozen

Path = tuple[str | int, ...]
"""A place in a pack: section, definition, then keys and list positions."""

_short = reprlib.Repr()
_short.maxstring = _short.maxother = 120


class GasError(Exception):
    """A mistake in a call or in content. The world is as it was before the call."""


@frozen
class Problem:
    """One mistake in content."""

    file: str
    line: int | None
    path: Path
    message: str

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        return printable(": ".join(filter(None, (place, dotted(self.path), self.message))))


class ContentError(GasError):
    """Every problem found while loading, in `problems`."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        heading = f"{counted(len(self.problems), 'problem')} in the content:"
        return "\n".join([heading, *(f"  {problem}" for problem in self.problems)])


def dotted(path: Path) -> str:
    """A path as its author would write it: `effects.burn.modifiers[0].add`."""
    parts = (
        f"[{part}]"
        if isinstance(part, int)
        else f".{part}"
        if part.isidentifier()
        else f'."{part}"'
        for part in path
    )
    return "".join(parts).removeprefix(".")


def printable(text: str) -> str:
    """Escape control characters, so that text from content cannot drive a terminal."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def printable_lines(lines: Iterable[str]) -> str:
    return "\n".join(printable(line).rstrip() for line in lines)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shown(value: object) -> str:
    """A value, quoted and cut to fit in a message."""
    try:
        return _short.repr(value)
    except ValueError:  # Python refuses to print an integer of thousands of digits.
        return "a huge number"


def missing_extra(purpose: str, extra: str) -> GasError:
    command = f'pip install "gameplay-ability-system[{extra}]"'
    return GasError(f"{purpose} needs the `{extra}` extra: {command}")


def closest(name: object, known: Iterable[str]) -> str | None:
    """The known name that `name` is most likely a misspelling of."""
    import difflib  # Only a mistake needs it.

    spellings = {candidate.casefold(): candidate for candidate in known}
    word = str(name)[:100].casefold()
    matcher = difflib.SequenceMatcher(b=word)

    def shared_letters(candidate: str) -> float:
        matcher.set_seq1(candidate)
        return matcher.quick_ratio() if matcher.real_quick_ratio() >= 0.6 else 0.0

    # Comparing in full costs the square of the length, so only the likeliest are.
    matches = difflib.get_close_matches(word, nlargest(20, spellings, shared_letters), n=1)
    return spellings[matches[0]] if matches else None


def unknown(kind: str, name: object, known: Iterable[str], advice: str = "") -> str:
    """The message for a name that does not exist, with the likely fix."""
    names = list(known)
    message = f"unknown {kind} {shown(name)}"
    if isinstance(name, str) and (match := closest(name, names)):
        return f"{message}; did you mean {match!r}?"
    if advice:
        return f"{message}; {advice}"
    if 0 < len(names) <= 30:
        return f"{message}; expected one of {', '.join(map(printable, sorted(names)))}"
    return message
