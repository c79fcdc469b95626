"""What each formula and task reads and writes, as the compiler records it for tools."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import starmap
from threading import Lock
from typing import Final, Literal, NamedTuple

from attrs import Factory, define

from gas.errors import Path

COMPUTED: Final = "*"
"""In place of a name that a formula gives only when it runs."""

Whose = Literal["owner", "source", "target", "other"]


class Ref(NamedTuple):
    """One thing that is read, named or written.

    With `whose`, it is part of an actor's state: an `attribute`, a `tag`, or the `state` named
    `effects`, `abilities`, `attributes` or `life`. An actor with two names counts as the first
    of them in `Whose`.

    Otherwise `kind` is one of:

    - `variable`: a param, var or local of the same definition, or a built-in name such as `level`
    - `param`: a param or var that a task gives to another definition
    - `event field`; `effect var`, read with `var()`; `stat`; or `field`, of an effect or of `paid`
    - `function`, `formula` or `host`: what is called. A named formula's own reads are included
    - `tag`, `attribute`, `word`, or a kind of definition, such as `effect`: a name that is given
    """

    kind: str
    name: str
    whose: Whose | None = None


@define
class Usage:
    """What the formula, assignment or name at one place in the content uses.

    What is assigned to, even with `+=`, is among the writes and not the reads.
    """

    reads: set[Ref] = Factory(set)
    writes: set[Ref] = Factory(set)


Noted = tuple[str, str, Whose | None]
"""The fields of a `Ref`."""


class UsageLog(Mapping[Path, Usage]):
    """The usage at each place. Few games ask for it, so it is only put in order when one does."""

    def __init__(self) -> None:
        # Each place, with what it reads and what it writes.
        self.entries: list[tuple[Path, tuple[Noted, ...], tuple[Noted, ...]]] = []
        self._table: dict[Path, Usage] = {}
        self._lock = Lock()  # Worlds on several threads may share one pack.

    def _ordered(self) -> dict[Path, Usage]:
        with self._lock:
            for path, reads, writes in self.entries:
                usage = self._table.get(path) or self._table.setdefault(path, Usage())
                usage.reads.update(starmap(Ref, reads))
                usage.writes.update(starmap(Ref, writes))
            self.entries.clear()
        return self._table

    def __getitem__(self, path: Path) -> Usage:
        return self._ordered()[path]

    def __iter__(self) -> Iterator[Path]:
        return iter(self._ordered())

    def __len__(self) -> int:
        return len(self._ordered())
