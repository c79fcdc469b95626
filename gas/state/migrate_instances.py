"""Migrating what an actor has running to other content: effects, runs, cooldowns and presses."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from gas.engine.abilities.activation import Run
from gas.engine.abilities.branches import Branch, Pause
from gas.engine.abilities.cooldowns import Cooldown
from gas.engine.abilities.grants import Standby
from gas.engine.abilities.rules import AbilityRule, CooldownRule
from gas.engine.actions.buffer import Buffer
from gas.engine.actions.press import Press
from gas.engine.actors.rules import ActorRule
from gas.engine.attributes.channels import FormulaWatcher
from gas.engine.compiler.durations import is_timed
from gas.engine.core.instance import ACTIVE, INHIBITED
from gas.engine.core.rules import LastingRule
from gas.engine.effects.active_effect import ActiveEffect
from gas.engine.effects.classes import effect_class
from gas.loading import Content
from gas.state import outline
from gas.state.declarations import class_in, defaults_of, record_of
from gas.state.kinds import Gone, Name
from gas.state.montage_matching import moved_playback
from gas.state.rewriting import FieldRewriter, completed
from gas.state.shapes import Plain
from gas.state.task_matching import Places, match_places, match_triggers

Grant = tuple[str, float]  # an ability and a level
InstanceKey = tuple[int, int]  # its actor's id, and its own

_DURATION_KEYS = ("ends", "duration", "stack_ends")


class Restart(NamedTuple):
    """Which timers a patch has given to an effect that is running."""

    duration: bool
    period: bool


class InstanceMigrator(FieldRewriter):
    """What needs the new rules to run is listed here, for `reconcile` to do after decoding."""

    kind: ActorRule  # of the actor, under the new rules

    def __init__(self, content: Content, noted: Plain) -> None:
        super().__init__(content, noted["redirects"])
        self.noted = noted
        self.undefined: list[InstanceKey] = []  # left out, as their definitions are gone
        self.made_instant: list[InstanceKey] = []  # effects that are left out as they cannot last
        self.waits_lost: list[InstanceKey] = []  # runs that are kept without their branches
        self.ending: dict[InstanceKey, None] = {}  # kept, but only to be ended
        self.restarts: dict[InstanceKey, Restart] = {}
        self.unbound: list[tuple[list[int], int]] = []  # effects and stacks whose binder is gone
        self._loans: dict[tuple[str, float], list[tuple[Grant, bool]]] = {}
        for effect, level, ability, lent_level, is_kept in noted["loans"]:
            self._loans.setdefault((effect, level), []).append(((ability, lent_level), is_kept))
        self._places: dict[str, Places] = {}
        self._migrations: dict[type, Callable[[Plain], Plain]] = {
            ActiveEffect: self._effect,
            Run: self._run,
            Cooldown: self._cooldown,
            Standby: self._standby,
            Buffer: self._buffer,
            Press: self._press,
            FormulaWatcher: self._watcher,
        }

    def regrant(self, old: list[Grant], new: list[Grant], kept: list[Grant]) -> None:
        raise NotImplementedError

    def owned(self, base: type, plain: Plain) -> Plain:
        plain = completed(base, plain)
        if base in self._migrations:
            return self._migrations[base](plain)
        cls, clock = class_in(base, plain), None
        for key in record_of(cls).keys:
            if key.field == "rule" and isinstance(key.kind, Name):
                name = self.name(key.kind.table, plain[key.name])
                clock = getattr(getattr(self.rules, key.kind.table)[name], "clock", None)
        return self.fields(cls, plain, clock)

    def release(self, holder: Plain) -> None:
        """What an effect or run has bound ends, since the effect or run cannot end it itself."""
        for each in (holder, *_windows(holder)):
            self.unbound += each.get("bound", ())

    def _defined(self, table: str, plain: Plain) -> str:
        try:
            return self.name(table, plain["name"])
        except Gone:
            self.undefined.append((self.owner, plain["id"]))
            self.release(plain)
            raise

    def _end(self, kind: str, plain: Plain, reason: str) -> None:
        self.note(kind, plain["name"], "ended", reason)
        self.ending[self.owner, plain["id"]] = None

    def _carry_vars(self, kind: str, new: Plain, rule: LastingRule, local: Iterable[str]) -> bool:
        """Give an effect's or run's vars their new names. False if it lacks a param."""
        known = {*rule.signature.required, *rule.signature.optional, *local}
        new["vars"] = self.renamed("var", new["vars"], known, "dropped", f" of {rule.name}")
        lacking = [name for name in rule.signature.required if name not in new["vars"]]
        if lacking:
            self._end(kind, new, f"it now needs the param {lacking[0]!r}")
        return not lacking

    def _carry_trigger_cooldowns(self, table: str, old_name: str, new: Plain) -> None:
        if new["ready"]:
            noted = self.noted.get("triggers", {}).get(table, {}).get(old_name, [])
            moved = match_triggers(self, noted, outline.triggers(self.content, table, new["name"]))
            kept = [[int(moved[str(at)]), due] for at, due in new["ready"] if str(at) in moved]
            if len(kept) < len(new["ready"]):
                self.note("cooldown", new["name"], "ended", "its trigger has changed or gone")
            new["ready"] = kept

    # Effects

    def _effect(self, plain: Plain) -> Plain:
        lent = self._loans.get((plain["name"], plain["level"]), [])
        lends: list[Grant] = []
        try:
            new = self._lasting_effect(plain)
            if new["state"] == ACTIVE:
                loans = outline.loans(self.rules.effects[new["name"]], new["level"])
                lends = [(ability, level) for ability, level, _ in loans]
            return new
        finally:
            if plain["state"] == ACTIVE and (lent or lends):
                kept = [grant for grant, is_kept in lent if is_kept]
                self.regrant([grant for grant, _ in lent], lends, kept)

    def _lasting_effect(self, plain: Plain) -> Plain:
        rule = self.rules.effects[self._defined("effects", plain)]
        if rule.instant:
            self.note("effect", rule.name, "ended", "it is now instant")
            self.made_instant.append((self.owner, plain["id"]))
            self.release(plain)
            raise Gone
        new = self.fields(class_in(ActiveEffect, plain), plain, rule.clock)
        self._carry_trigger_cooldowns("effects", plain["name"], new)
        if new["slot"] and len(new["slot"]) > 3:
            known = (*rule.signature.required, *rule.signature.optional)
            given = sorted(self.renamed("var", dict.fromkeys(new["slot"][3]), known, None))
            new["slot"] = [*new["slot"][:3], given]
        if not self._carry_vars("effect", new, rule, ()):
            new["state"] = INHIBITED  # Its modifiers cannot be worked out.
        had = Restart(plain["duration"] is not None, "period" in plain)
        has = Restart(is_timed(self.content.effects[rule.name]), rule.period is not None)
        if had == has:
            return new
        if (key := (self.owner, plain["id"])) not in self.ending:
            self.note("effect", rule.name, "restarted", "it gained or lost its duration or period")
            self.restarts[key] = Restart(has.duration > had.duration, has.period > had.period)
        if not has.duration:
            new |= {key: defaults_of(ActiveEffect)[key] for key in _DURATION_KEYS}
        record = record_of(effect_class(rule))
        new = {"next_tick": new["started"], "period": 1} | new
        new = {key.name: new[key.name] for key in record.keys if key.name in new}
        return new | {"kind": record.kind} if record.kind else new

    # Runs

    def _run(self, plain: Plain) -> Plain:
        rule = self.rules.abilities[self._defined("abilities", plain)]
        if plain["name"] not in self._places:
            self._places[plain["name"]] = match_places(self, self.noted, plain["name"], rule.name)
        places = self._places[plain["name"]]
        new = self.fields(Run, plain, rule.clock, skip=("branches",))
        self._carry_trigger_cooldowns("abilities", plain["name"], new)
        branches = [completed(Branch, each) for each in plain["branches"]]
        paused = [each["pause"]["place"] for each in branches if each["pause"]]
        has_params = self._carry_vars("ability", new, rule, places.local_names)
        if places.all_remain(paused):
            if has_params and (obstacle := places.obstacle(paused, new["vars"])):
                self._end("ability", new, obstacle)
            return new | {"branches": [self._branch(each, rule, places) for each in branches]}
        self._end("ability", new, "the wait that it was paused at has changed or gone")
        self.waits_lost.append((self.owner, plain["id"]))
        for window in _windows(plain):
            self.release(window)
        return new | {"branches": []}

    def _branch(self, plain: Plain, ability: AbilityRule, places: Places) -> Plain:
        new = self.fields(Branch, plain, skip=("pause",))
        # A loop keeps its round under its place, and then a space and a word.
        moved = {key: places.moved(key) if " " in key else key for key in new["locals"]}
        new["locals"] = {moved[key]: each for key, each in new["locals"].items() if moved[key]}
        if plain["pause"]:
            pause = completed(Pause, plain["pause"])
            rule = ability.waits[places.moved(pause["place"])]
            pause = self.fields(class_in(Pause, pause), pause, rule.clock)
            new["pause"] = pause | {"place": rule.place}
            if rule.montage and pause.get("kind") == "play":
                new["pause"] = moved_playback(
                    new["pause"], places.montages[rule.place], rule.montage
                )
        return new

    def _standby(self, plain: Plain) -> Plain:
        new = self.fields(Standby, plain)
        if not starts_by_itself(self.rules.abilities[new["name"]]):
            raise Gone
        return new

    def _watcher(self, plain: Plain) -> Plain:
        if not self.kind.layout.watched:
            raise Gone
        return plain

    # The action buffer

    def _buffer(self, plain: Plain) -> Plain:
        new = self.fields(Buffer, plain)
        if not self.kind.moveset:
            raise Gone
        return new

    def _press(self, plain: Plain) -> Plain:
        commands = self.kind.moveset.commands if self.kind.moveset else {}
        tag = self.need("command", plain["command"], self.rules.tags)
        if tag in commands:
            return self.fields(Press, plain, commands[tag].clock) | {"command": tag}
        if tag:
            self.note("command", tag, "ended", "the actor no longer takes it")
        self.undefined.append((self.owner, plain["id"]))
        raise Gone

    # Cooldowns

    def _cooldown(self, plain: Plain) -> Plain:
        name = self.need("ability", plain["ability"], self.rules.abilities)
        rule = self._cooldown_rule(plain, name)
        if rule is None:
            if name:
                self.note("cooldown", plain["tag"] or name, "ended", "no ability has it any longer")
            raise Gone
        about = {"ability": rule.ability, "index": rule.index, "tag": rule.tag}
        return self.fields(Cooldown, plain, rule.clock) | about

    def keyed_cooldowns(self, cooldowns: Iterable[Plain]) -> Plain:
        """The cooldowns under their new keys. Of two that have become one, the longer stays."""
        keyed: Plain = {}
        for each in sorted(cooldowns, key=lambda each: (-each["work"], each["age"])):
            key = self.rules.abilities[each["ability"]].cooldowns[each["index"]].key
            if keyed.setdefault(key, each) is not each:
                name = each["tag"] or each["ability"]
                self.note("cooldown", name, "ended", "it has been merged with a longer one")
        return keyed

    def _cooldown_rule(self, plain: Plain, ability: str | None) -> CooldownRule | None:
        """A shared cooldown goes by its tag, and an ability's own by its place among those."""
        own = self.rules.abilities[ability].cooldowns if ability else ()
        if plain["tag"] is None:
            untagged = [each for each in own if each.tag is None]
            placed = [each for each in untagged if each.index == plain["index"]]
            return next(iter(placed or untagged), None)
        tag = self.rules.tags.find(plain["tag"]) or ""
        return next((each for each in own if each.tag == tag), None) or self._shared.get(tag)

    @cached_property
    def _shared(self) -> dict[str, CooldownRule]:
        abilities = sorted(self.rules.abilities.items())
        return {each.tag: each for _, rule in abilities for each in rule.cooldowns if each.tag}


def _windows(holder: Plain) -> Iterator[Plain]:
    for branch in holder.get("branches", ()):
        yield from (branch.get("pause") or {}).get("windows", ())


def starts_by_itself(ability: AbilityRule) -> bool:
    return bool(ability.allowed or ability.activated_by)
