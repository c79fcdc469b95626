"""An actor as one viewer may see it: the fields that are declared visible, less what is hidden.

A view keeps effects and runs in tables by id, so that a patch can name the one that changed.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from itertools import compress
from operator import ne
from typing import Final

from attrs import Factory, define

from gas.engine.abilities.activation import Run
from gas.engine.abilities.branches import Branch
from gas.engine.abilities.cooldowns import Cooldown
from gas.engine.abilities.custom_tasks import TaskWait
from gas.engine.abilities.grants import Standby
from gas.engine.actions.press import Press
from gas.engine.core.instance import Instance
from gas.engine.core.results import Reason
from gas.engine.effects.active_effect import ActiveEffect, Slot
from gas.engine.effects.auras import Aura
from gas.engine.effects.periodic import PeriodicEffect
from gas.engine.effects.references import EffectRef
from gas.engine.effects.slots import slots_of
from gas.engine.listeners.records import GameplayEvent
from gas.engine.tooling import Actor, effects_of, tag_counts_of
from gas.net.patches import difference
from gas.net.protocol import KEYED_BY_ID
from gas.net.secrets.flows import LOOPS, OWN_TASKS, TRIGGER_COOLDOWN, Place
from gas.net.secrets.levels import EVERYONE, OWNER, Level, Levels
from gas.net.secrets.secrecy import Secrecy
from gas.net.serving import renumbering
from gas.state import Encoder, Plain
from gas.state.replication.attributes import Numbers
from gas.state.replication.beats import first_beat
from gas.state.replication.replica import UNSEEN

_BLANKS: Final[dict[type, object]] = {float: 0.0, bool: False, tuple: []}
_LOOP_VALUES: Final = (" _times", " _items")
_NO_EFFECT: Final = 2**53  # an id that none has, so a reference to it reads as ended


@define(eq=False)
class View:
    """`rest` is all but the attributes. `mentions` are the actors that it would refer to."""

    rest: Plain = Factory(dict)
    mentions: tuple[Actor, ...] = ()
    values: Numbers = Factory(dict)
    bases: Numbers = Factory(dict)  # only those that differ from the current value


NOTHING: Final = View()


@define(eq=False)
class Change:
    """What brings a client to `view`: a patch or else, if only values changed, just those."""

    view: View
    patch: Plain | None = None
    names: tuple[str, ...] = ()
    numbers: list[float] = Factory(list)


def _shortest(number: float) -> float:
    """A whole number takes fewer bytes as an integer."""
    return int(number) if number % 1 == 0 and 0 < number < 2**53 else number


def change_between(old: View, new: View) -> Change:
    patch = {} if old.rest is new.rest else difference(old.rest, new.rest)
    # Hidden effects use up ids too. Alone, that would tell a client when one lands.
    if len(patch) == 1 and "serial" in patch:
        patch, new = {}, View(old.rest, new.mentions, new.values, new.bases)
    before, after = old.values, new.values
    if not patch and new.bases == old.bases and [*before] == [*after]:
        names = tuple(compress(after, map(ne, before.values(), after.values())))
        return Change(new, None, names, [_shortest(after[name]) for name in names])
    attributes = {} if old is NOTHING else {"values": before, "bases": old.bases}
    return Change(new, patch | difference(attributes, {"values": new.values, "bases": new.bases}))


class Viewer(Encoder):
    """Writes one actor, or one cue about it, for a viewer at `level` who cannot see `unseen`."""

    def __init__(
        self,
        secrecy: Secrecy,
        tainted: Levels[Place],
        subject: Actor,
        level: Level,
        unseen: Collection[Actor] = (),
    ) -> None:
        super().__init__("owner" if level >= OWNER else "everyone")
        self._secrecy, self._tainted = secrecy, tainted
        self._subject, self._level, self._unseen = subject, level, unseen

    def rest(self) -> Plain:
        plain = self.actor(self._subject)
        del plain["bases"], plain["values"]
        if self._secrecy.sets and (changes := plain.pop("set_changes", None)):
            sets = self._secrecy.kind_as_told(self._subject, self._level).sets
            if told := {name: adds for name, adds in changes.items() if adds == (name in sets)}:
                plain["set_changes"] = told
        if self._secrecy.abilities:
            renumbering.renumber_grants(plain)
        if self._secrecy.effects:
            renumbering.renumber_overrides(plain, effects_of(self._subject))
        tables = {
            key: {str(each["id"]): each for each in plain.pop(key, ())} for key in KEYED_BY_ID
        }
        return plain | {key: table for key, table in tables.items() if table}

    def bases(self, actor: Actor) -> Plain:
        return {}  # A view reads its attributes by itself.

    current_values = bases

    def tag_counts(self, actor: Actor) -> Plain:
        return self._secrecy.counts(tag_counts_of(actor), self._level)

    def ref(self, actor: Actor) -> int:
        return UNSEEN if actor in self._unseen else super().ref(actor)

    def shows(self, instance: Instance) -> bool:
        if instance.owner in self._unseen:
            return False
        secrecy = self._secrecy
        level = self._level if instance.owner is self._subject else EVERYONE
        if isinstance(instance, ActiveEffect):
            return secrecy.effects[instance.rule.name] <= level
        if isinstance(instance, Run | Standby):
            return secrecy.abilities[instance.rule.name] <= level
        if isinstance(instance, Cooldown):
            rule = instance.rule
            return max(secrecy.abilities[rule.ability], secrecy.tags[rule.tag or ""]) <= level
        return True

    def shows_name(self, table: str, name: str) -> bool:
        return self._secrecy.by_table.get(table, Levels())[name] <= self._level

    def finish(self, instance: Instance, plain: Plain) -> Plain:
        if isinstance(instance, PeriodicEffect):
            plain["next_tick"], plain["ticks"] = first_beat(instance)
            if not plain["ticks"]:
                del plain["ticks"]
        if self._tainted and (cooling := plain.pop("ready", None)):
            name = TRIGGER_COOLDOWN.format
            if shown := [each for each in cooling if not self._is_hidden(instance, name(each[0]))]:
                plain["ready"] = shown
        if isinstance(instance, ActiveEffect):
            if instance.slot and self._secrecy.effects:
                plain["slot"][1] = self._position(instance, instance.slot)
            if instance.aura:
                plain["aura"] = self._aura(instance, instance.aura)
            if not self._shows_cast(instance):
                plain.pop("ability", None)
                plain.pop("caster", None)
        return plain

    def _shows_cast(self, effect: ActiveEffect) -> bool:
        """Whether to say which ability led to the effect, and whose it was."""
        level = self._level if effect.caster is self._subject else EVERYONE
        hidden = effect.ability and self._secrecy.abilities[effect.ability.name] > level
        return not hidden and effect.caster not in self._unseen

    def _position(self, effect: ActiveEffect, slot: Slot) -> int:
        """Counted among the entries that are shown, since a gap would show that one is hidden."""
        earlier = slots_of(effect.owner)[slot.name]
        return sum(map(self.shows, earlier[: earlier.index(effect)]))

    def _aura(self, effect: ActiveEffect, aura: Aura) -> Plain:
        """Only its members in sight. What it asked may hold secrets, so a client asks again."""
        assert effect.rule.aura
        given, inside = effect.rule.aura.effect.name, []
        for actor, (number, level, params) in sorted(
            aura.inside.items(), key=lambda each: each[0].id
        ):
            if actor not in self._unseen and not self._secrecy.effects[given]:
                hidden = {name for name in params if self._tainted[Place("effect", given, name)]}
                inside.append([self.ref(actor), [number, level, self._blanked(params, hidden)]])
        if (
            aura.asked is None
            or self._secrecy.names
            or any(each in self._unseen for each in aura.asked)
        ):
            return {"inside": inside}
        return {"inside": inside, "asked": self.value(aura.asked)}

    def reason(self, reason: Reason) -> list[object]:
        return super().reason(self._secrecy.told(reason))

    def value(self, value: object) -> object:
        secrecy = self._secrecy
        if isinstance(value, str) and secrecy.names[value] > EVERYONE:
            return None
        if isinstance(value, EffectRef) and not ((effect := value.find()) and self.shows(effect)):
            return {"actor": self.ref(value.actor), "effect": _NO_EFFECT}
        if not isinstance(value, GameplayEvent):
            return super().value(value)
        texts = [value.tag, *(each for each in value.fields.values() if isinstance(each, str))]
        if any(map(secrecy.names_a_secret, texts)):
            return None
        plain = super().value(value)
        assert isinstance(plain, dict)
        return plain | {"tags": [tag for tag in plain["tags"] if not secrecy.tags[tag]]}

    def values(self, values: Mapping[str, object], holder: object = None, field: str = "") -> Plain:
        hidden = [name for name in values if self._is_hidden(holder, name)] if self._tainted else ()
        plain = self._blanked(values, hidden)
        if self._level >= OWNER and isinstance(holder, Run | Press):
            # What a player chose, such as a hidden item to buy, is no secret from that player.
            for name in self._secrecy.client_params.intersection(values).difference(hidden):
                if isinstance(value := values[name], str) and self._secrecy.names[value] <= OWNER:
                    plain[name] = super().value(value)
        return plain

    def _blanked(self, values: Mapping[str, object], hidden: Collection[str]) -> Plain:
        """Formulas need every name to have a value, so a hidden one is given a blank."""
        return {
            name: _blank(name, value) if name in hidden else self.value(value)
            for name, value in values.items()
        }

    def _is_hidden(self, holder: object, name: str) -> bool:
        level = self._level
        if isinstance(holder, ActiveEffect):
            # What another actor applied may hold that actor's secrets.
            level = level if holder.source is holder.owner else EVERYONE
            place = Place("effect", holder.rule.name, name)
        elif isinstance(holder, GameplayEvent):
            place, level = Place("event", holder.tag, name), EVERYONE
        elif isinstance(holder, Run):
            place = Place("ability", holder.rule.name, name)
        elif isinstance(holder, TaskWait):  # The task may have kept anything that it was given.
            place = Place("ability", holder.branch.run.rule.name, OWN_TASKS)
        elif isinstance(holder, Branch):
            local = LOOPS if name.endswith(_LOOP_VALUES) else name.rpartition(" ")[2]
            place = Place("ability", holder.run.rule.name, local)
        else:
            return False
        return self._tainted[place] > level


def _blank(name: str, value: object) -> object:
    if name.endswith(_LOOP_VALUES) and isinstance(value, tuple):  # The loop must go on.
        return [_BLANKS.get(type(each)) for each in value]
    return _BLANKS.get(type(value))
