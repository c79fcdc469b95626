"""What each formula and task reads and writes, as the compiler records it for tools."""

from __future__ import annotations

from typing import Final, Literal, NamedTuple

from attrs import Factory, define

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
