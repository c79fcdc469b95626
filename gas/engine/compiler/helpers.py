"""The constants, arithmetic and checks that generated code uses, besides each `@helper`."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NoReturn, TypeVar

from gas.engine.actors.actor import Actor
from gas.engine.core import instance, values
from gas.engine.core.budgets import ROUTINE
from gas.engine.core.helpers import HELPERS as HELPERS
from gas.engine.core.journal import EMPTY
from gas.engine.core.kernel import Kernel
from gas.engine.core.results import DESPAWNED
from gas.engine.formula import maths
from gas.engine.formula.fields import VALUE_KINDS, described
from gas.engine.listeners import records
from gas.engine.time.clocks import reading
from gas.engine.time.flicks import SECOND, to_flicks
from gas.errors import GasError, shown
from gas.tags import GameplayTagContainer

T = TypeVar("T")


def _refuse(value: object, what: str) -> NoReturn:
    raise GasError(f"expected {what}, not {'no one' if value is None else shown(value)}")


def _checker(
    what: str, classes: tuple[type, ...], or_kinds: bool = False
) -> Callable[[T], T | float]:
    def check(value: T) -> T | float:
        if not isinstance(value, classes) and not (or_kinds and _kind_of(value)):
            _refuse(value, what)
        return maths.finite(value) if type(value) is float else value

    return check


def _kind_of(value: object) -> str | None:
    kinds = (kind for kind in VALUE_KINDS.values() if kind.value_class)
    return next((kind.name for kind in kinds if isinstance(value, kind.value_class or ())), None)


def as_kind(value: T, kind: str) -> T:
    """None passes, since it is what a look-up gives when it finds nothing."""
    return value if value is None or _kind_of(value) == kind else _refuse(value, described(kind))


def as_tags(kernel: Kernel, tags: str | tuple[str, ...]) -> GameplayTagContainer:
    return values.tag_container(kernel, (tags,) if isinstance(tags, str) else tags)


def period_flicks(seconds: float) -> int:
    if seconds <= 0:
        raise GasError(f"a period must be above zero, not {seconds:g}")
    return to_flicks(seconds)


def fail(message: str) -> NoReturn:
    raise GasError(message)


def as_actor(value: object) -> Actor:
    return value if isinstance(value, Actor) else _refuse(value, "an actor")


_TOPICS = ("ATTRIBUTES", "CUES", "DETAILS", "EFFECTS", "EVENTS")
_ITEM = (float, bool, str, Actor, type(None))
_BY_OWN_NAME: tuple[Callable[..., object], ...] = (
    *(abs, min, max, any, all, len, int, float, bool, tuple, range, isinstance, type),
    *(math.sqrt, math.log, math.exp, math.prod),
    *(maths.floor, maths.ceil, maths.clamp, maths.lerp, maths.lesser, maths.greater, maths.finite),
    *(as_actor, as_kind, as_tags, period_flicks, fail, to_flicks, reading),
)

HELPERS |= {each.__name__: each for each in _BY_OWN_NAME} | {
    "sum": maths.total,
    "power": math.pow,
    "round": maths.round_half_up,
    "as_tag": _checker("a tag", (str,)),
    "as_list": _checker("a list", (tuple,)),
    "as_item": _checker("a number, boolean, tag or actor", _ITEM, True),
    "as_value": _checker("a number, boolean, tag, actor or list", (*_ITEM, tuple), True),
    "SECOND": SECOND,
    "ROUTINE": ROUTINE,
    "KeyError": KeyError,
    "bare": object.__new__,
    "GameplayCue": records.GameplayCue,
    **{name: getattr(records, name) for name in _TOPICS},
    "ACTIVE": instance.ACTIVE,
    "INFINITY": math.inf,
    "EMPTY": EMPTY,
    "DESPAWNED": DESPAWNED,
    "IMMUNITIES": instance.IMMUNITIES,
}
