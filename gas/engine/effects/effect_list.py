"""The lasting effects that an actor holds, oldest first.

They are a tuple, which is replaced on each change so that it can be undone. Copying and searching
a long tuple would make every buff slower, so a long one becomes a `Crowd`.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import chain
from operator import attrgetter
from typing import TYPE_CHECKING, Final, overload

from gas import limits
from gas.engine.actors.actor import Actor
from gas.engine.core.instance import by_age
from gas.engine.core.journal import without
from gas.engine.core.rules import Picker
from gas.errors import GasError

if TYPE_CHECKING:
    from gas.engine.effects.active_effect import ActiveEffect
    from gas.engine.effects.rules import EffectRule

Effects = tuple["ActiveEffect", ...]

FEW: Final = 32  # effects that are as quick to copy or search as to index

_by_id = attrgetter("id")
_is_running = attrgetter("state")


class Older:
    """The older effects of a crowd, indexed by rule. One that ends stays listed, and is skipped."""

    __slots__ = ("effects", "by_rule", "_picked")

    def __init__(self, effects: Effects, by_rule: dict[EffectRule, Effects]) -> None:
        self.effects, self.by_rule = effects, by_rule
        self._picked: dict[Picker, list[ActiveEffect]] = {}

    def plus(self, newer: Effects) -> Older:
        groups: dict[EffectRule, list[ActiveEffect]] = {}
        for effect in newer:
            groups.setdefault(effect.rule, []).append(effect)
        grown = {rule: (*self.by_rule.get(rule, ()), *group) for rule, group in groups.items()}
        return Older(self.effects + newer, self.by_rule | grown)

    def picked(self, picker: Picker) -> list[ActiveEffect]:
        if picker not in self._picked:
            if len(self._picked) > FEW:  # A formula can make a new picker each time.
                self._picked.clear()
            groups = (group for rule, group in self.by_rule.items() if picker.picks(rule))
            self._picked[picker] = sorted(chain(*groups), key=by_age)
        return self._picked[picker]


_NONE: Final = Older((), {})


class Crowd(Sequence["ActiveEffect"]):
    """Many effects: the few newest, and older ones that are shared with earlier versions."""

    __slots__ = ("older", "newest", "size")

    def __init__(self, older: Older, newest: Effects, size: int) -> None:
        self.older, self.newest, self.size = older, newest, size

    def __iter__(self) -> Iterator[ActiveEffect]:
        return chain(filter(_is_running, self.older.effects), self.newest)

    def __len__(self) -> int:
        return self.size

    @overload
    def __getitem__(self, index: int) -> ActiveEffect:
        ...

    @overload
    def __getitem__(self, index: slice) -> Effects:
        ...

    def __getitem__(self, index: int | slice) -> ActiveEffect | Effects:
        return tuple(self)[index]


def add_to_many(actor: Actor, effect: ActiveEffect) -> None:
    held = actor._effects
    if type(held) is Crowd:
        older, newest, size = held.older, held.newest, held.size
    else:
        older, newest, size = _NONE, tuple(held), len(held)
    if size >= limits.ACTOR_EFFECTS:
        raise GasError(f"{actor} already has {limits.ACTOR_EFFECTS:,} effects, which is the limit")
    if len(newest) >= FEW:
        older, newest = older.plus(newest), ()
    actor._kernel.log.append((actor, "_effects", held))
    actor._effects = Crowd(older, newest + (effect,), size + 1)


def drop(actor: Actor, effect: ActiveEffect) -> None:
    """Take out an effect that has just ended."""
    held = actor._effects
    actor._kernel.log.append((actor, "_effects", held))
    if type(held) is not Crowd:
        actor._effects = held[1:] if held[0] is effect else without(tuple(held), effect)
    elif held.newest and (held.newest[-1] is effect or effect in held.newest):
        actor._effects = Crowd(held.older, without(held.newest, effect), held.size - 1)
    elif held.size * 2 > len(held.older.effects) and held.size > FEW // 2:
        actor._effects = Crowd(held.older, held.newest, held.size - 1)
    else:
        rest = tuple(held)
        actor._effects = Crowd(_NONE.plus(rest), (), len(rest)) if len(rest) > FEW else rest


def of_rule(actor: Actor, rule: EffectRule) -> list[ActiveEffect]:
    held = actor._effects
    if type(held) is not Crowd:
        return [each for each in held if each.rule is rule]
    older = filter(_is_running, held.older.by_rule.get(rule, ()))
    return [*older, *[each for each in held.newest if each.rule is rule]]


def picked(actor: Actor, picker: Picker) -> list[ActiveEffect]:
    held = actor._effects
    if type(held) is not Crowd:
        return [each for each in held if picker.picks(each.rule)]
    older = filter(_is_running, held.older.picked(picker))
    return [*older, *[each for each in held.newest if picker.picks(each.rule)]]


def with_id(actor: Actor, effect_id: int) -> ActiveEffect | None:
    held = actor._effects
    for effects in (held.older.effects, held.newest) if type(held) is Crowd else (held,):
        index = bisect_left(effects, effect_id, key=_by_id)
        if index < len(effects) and effects[index].id == effect_id and effects[index].state:
            return effects[index]
    return None
