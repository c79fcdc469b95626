"""An actor as one viewer may see it: the encoding of `gas.state`, less what is hidden.

A view keeps effects and runs in tables by id, so that a patch can name the one that changed.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from operator import itemgetter
from typing import Any, Final

from gas.engine.actors.actor import Actor
from gas.engine.core.dice import first_state
from gas.engine.core.results import Reason
from gas.engine.listeners.records import GameplayCue
from gas.net.secrecy import EVERYONE, OWNER, Levels, Secrecy
from gas.net.taint import loops_of
from gas.state import Encoder, Plain

_STAND_INS: Final[dict[type, Any]] = {float: 0.0, bool: False, list: []}
_LOOP_VALUES: Final = (" _times", " _items")


def _blank_numbers(value: Any) -> Any:
    if type(value) is list:
        return [_blank_numbers(each) for each in value]
    return 0.0 if type(value) is float else value


def _only(table: Plain, levels: Levels, viewer: int) -> Plain:
    if not levels:
        return table
    return {name: each for name, each in table.items() if levels[name] <= viewer}


def _bound_effect(row: list[Any]) -> list[Any]:
    return row[0] if type(row[0]) is list else row[:2]


def _keeping_bindings(holder: Plain, keep: Callable[[int, int], bool]) -> Plain:
    """An effect, run or window with only those of its bound effects that `keep` accepts."""
    kept = holder | {"bound": [each for each in holder["bound"] if keep(*_bound_effect(each))]}
    branches = []
    for branch in holder.get("branches", ()):
        if (pause := branch["pause"]) and pause.get("windows"):
            windows = [_keeping_bindings(window, keep) for window in pause["windows"]]
            branch = branch | {"pause": pause | {"windows": windows}}
        branches.append(branch)
    return kept | {"branches": branches} if branches else kept


class Viewer:
    """Makes the views of one level: everyone's, or an owner's."""

    def __init__(self, secrecy: Secrecy, level: int, sees_dice: bool = False) -> None:
        self._secrecy, self._level, self._sees_dice = secrecy, level, sees_dice

    def view(self, actor: Actor, plain: Plain) -> Plain:
        """`plain` is the encoding of `actor` as it is now."""
        secrecy, level = self._secrecy, self._level
        attributes = secrecy.attributes[plain["kind"]]
        view: Plain = plain | {
            "random": None,
            "bases": _only(plain["bases"], attributes, level),
            "values": _only(plain["values"], attributes, level),
            "tags": secrecy.counts(plain["tags"], level),
            "loose": _only(plain["loose"], secrecy.tags, level),
            "abilities": {},
            "standby": {},
            "cooldowns": {},
            "buffer": None,
            "effects": {
                str(each["id"]): self._effect(actor, each)
                for each in plain["effects"]
                if secrecy.effects[each["name"]] <= level
            },
            "runs": {
                str(each["id"]): self._run(actor, each)
                for each in plain["runs"]
                if secrecy.abilities[each["name"]] <= level
            },
        }
        if level >= OWNER:
            view["buffer"] = plain["buffer"] and self._buffer(plain["buffer"])
            view["abilities"] = _only(plain["abilities"], secrecy.abilities, level)
            view["standby"] = _only(plain["standby"], secrecy.abilities, level)
            view["cooldowns"] = {
                key: each
                for key, each in plain["cooldowns"].items()
                if max(secrecy.abilities[each["ability"]], secrecy.tags[each["tag"]]) <= level
            }
        if self._sees_dice:
            drawn = plain["random"]
            view["random"] = first_state(actor._kernel.seed, actor.id) if drawn is None else drawn
        return view

    def _effect(self, actor: Actor, plain: Plain) -> Plain:
        # What another actor applied may hold that actor's private values.
        view = self._holder(actor, plain, self._level if plain["source"] == actor.id else EVERYONE)
        if ticks := plain.get("ticks"):
            # The first tick on the same beat, so that a tick which changes nothing is no news.
            beat = (ticks["next_tick"] - plain["started"] - 1) % ticks["period"] + 1
            view["ticks"] = ticks | {"next_tick": plain["started"] + beat}
        return view

    def _run(self, actor: Actor, plain: Plain) -> Plain:
        secret_loops = self._secrecy.vars[loops_of(plain["name"])] > self._level
        branches = []
        for each in plain["branches"]:
            values = self._values(each["locals"])
            if secret_loops:
                values |= {
                    key: _blank_numbers(values[key]) for key in values if key.endswith(_LOOP_VALUES)
                }
            branches.append(each | {"locals": values, "pause": self._pause(each["pause"])})
        inner = {"event": self._value(plain["event"]), "branches": branches}
        return self._holder(actor, plain | inner, self._level)

    def _buffer(self, plain: Plain) -> Plain:
        told = self._secrecy.told
        presses = [
            each | {"reasons": [told(Reason(*reason)) for reason in each["reasons"]]}
            for each in plain["presses"]
        ]
        return plain | {"presses": presses}

    def _pause(self, plain: Plain | None) -> Plain | None:
        if plain is None or plain["kind"] != "task":
            return plain
        arguments, data = self._values(plain["arguments"]), self._values(plain["data"])
        if arguments != plain["arguments"]:  # The task may have kept anything that it was given.
            data = {name: _STAND_INS.get(type(value)) for name, value in data.items()}
        awaited = plain["awaited"] if self._secrecy.tags[plain["awaited"]] <= self._level else None
        return plain | {"arguments": arguments, "data": data, "awaited": awaited}

    def _holder(self, actor: Actor, plain: Plain, level: int) -> Plain:
        seen = _keeping_bindings(plain, partial(self._sees_effect, actor))
        return seen | {"vars": self._values(plain["vars"], level)}

    def _sees_effect(self, actor: Actor, holder_id: int, effect_id: int) -> bool:
        level = self._level if holder_id == actor.id else EVERYONE
        effects = actor._kernel.actors[holder_id]._effects
        name = next(each.rule.name for each in effects if each.id == effect_id)
        return self._secrecy.effects[name] <= level

    def _values(self, values: Plain, level: int | None = None) -> Plain:
        """Formulas need every name to have a value, so a hidden one is given a blank."""
        tainted, level = self._secrecy.vars, self._level if level is None else level
        return {
            name: self._value(value) if tainted[name] <= level else _STAND_INS.get(type(value))
            for name, value in values.items()
        }

    def _value(self, value: Any) -> Any:
        names = self._secrecy.names
        if type(value) is str:
            return value if names[value] == EVERYONE else None
        if type(value) is list:
            return [self._value(each) for each in value]
        if type(value) is not dict or "event" not in value:
            return value
        if names[value["event"]] > self._level:
            return None
        tags = [tag for tag in value["tags"] if names[tag] == EVERYONE]
        return value | {"tags": tags, "fields": self._values(value["fields"], EVERYONE)}

    def cue(self, cue: GameplayCue, encoder: Encoder) -> list[Any] | None:
        """A one-shot cue, or None if its tag is hidden."""
        if not self._secrecy.shows(cue, self._level):
            return None
        tags = [tag for tag in sorted(cue.tags.explicit) if self._secrecy.tags[tag] <= self._level]
        target, source = encoder.ref(cue.actor), encoder.ref(cue.source)
        params = encoder.values(cue.params)
        return [cue.time, target, cue.tag, source, float(cue.magnitude), tags, params]


def as_state(view: Plain, views: Mapping[str, Plain]) -> Plain:
    """A view in the shape that `gas.state` decodes. `views` holds every actor's, by id."""

    def standing(actor_id: int, effect_id: int) -> bool:
        # A holder does not change, so is not sent again, when an effect that it bound ends.
        return str(effect_id) in views.get(str(actor_id), {}).get("effects", ())

    def holders(table: Plain) -> list[Plain]:
        oldest_first = sorted(table.values(), key=itemgetter("age"))
        return [_keeping_bindings(each, standing) for each in oldest_first]

    return view | {"effects": holders(view["effects"]), "runs": holders(view["runs"])}
