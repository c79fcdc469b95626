"""Fitting encoded state to other content. `settle` does the part that needs the rules to run."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from functools import cache, cached_property

from gas.engine.abilities.rules import AbilityRule, CooldownRule
from gas.engine.actors.rules import ActorRule
from gas.engine.compiler.effects import is_timed
from gas.engine.core.rules import LastingRule
from gas.engine.time.clocks import WORLD
from gas.loading import Content
from gas.state import outline
from gas.state.actions import hook_of
from gas.state.adjustments import ENDED, RESTARTED
from gas.state.encode import Plain, frozen_record
from gas.state.renaming import Renamer, reading, shifted

Grant = tuple[str, float]


class Fitter(Renamer):
    """Makes `state` from `saved`, which it leaves as it is.

    With a `destination`, the world's own values from another world, every timer is moved to there.
    """

    def __init__(
        self, content: Content, saved: Plain, noted: Plain, destination: Plain | None = None
    ) -> None:
        super().__init__(content)
        self.dropped: list[tuple[int, int]] = []  # effects and runs, by owner and id
        self.restarts: list[tuple[int, Plain]] = []
        self.unbound: list[list[int]] = []
        self.gains: list[tuple[int, Grant]] = []
        self.losses: list[tuple[int, Grant]] = []
        self._saved, self._noted = saved, noted
        self._places = cache(self._match_places)
        self.state = destination or saved | {"turns": self._turns(saved["turns"], True)}
        self.state = self.state | {"actors": [*map(self._actor, saved["actors"])]}
        self._forget_lost_bindings()

    def _turns(self, turns: dict[str, int], shared: bool) -> dict[str, int]:
        clocks = self.rules.clocks
        names = {self.need("clock", name, clocks): each for name, each in turns.items()}
        return {name: n for name, n in names.items() if name and (clocks[name] == WORLD) == shared}

    def _actor(self, old: Plain) -> Plain:
        self.actor_id, kinds = old["id"], self.rules.actors
        name = self.need("actor", old["kind"], kinds) if old["alive"] else None
        if name is None:
            for holder in (*old["effects"], *old["runs"]):
                self._drop(holder)
            return self._record(frozen_record(old))
        kind = kinds[name]
        noted = self._noted["actors"].get(old["kind"], {"abilities": {}, "grants": []})
        self._old = old
        self._new = new = old | {"kind": name, "turns": self._turns(old["turns"], False)}
        if self.state["now"] != self._saved["now"]:
            rates = old["clock"][2:] if old["clock"] else [1, 1, 1, 1]
            new["clock"] = [self.state["now"], reading(self._saved, old, None), *rates]
        self._attributes(kind)
        self._tags(kind, noted["grants"])
        self._abilities(kind, noted["abilities"])
        new["watcher"] = old["watcher"] if kind.layout.watched else None
        new["effects"] = [each for plain in old["effects"] if (each := self._effect(plain))]
        new["runs"] = [each for plain in old["runs"] if (each := self._run(plain))]
        new["cooldowns"] = dict(filter(None, map(self._cooldown, old["cooldowns"].values())))
        new["buffer"] = old["buffer"] and self._buffer(old["buffer"], kind)
        return new

    def _record(self, old: Plain) -> Plain:
        """A despawned actor is only read, so all that it needs is the new names."""
        name = self.find(old["kind"], self.rules.actors)
        known = self.rules.actors[name].layout.values if name else {}
        new = old | {"kind": name or old["kind"]}
        for key in ("bases", "values"):
            new[key] = {self.find(each, known) or each: n for each, n in old[key].items()}
        return new

    def _attributes(self, kind: ActorRule) -> None:
        old, known = self._old, kind.layout.attributes
        bases = {self.need("attribute", name, known): n for name, n in old["bases"].items()}
        values = {self.find(name, known): n for name, n in old["values"].items()}
        self._new["bases"] = {name: n for name, n in bases.items() if name and known[name].writable}
        self._new["values"] = {name: n for name, n in values.items() if name}

    def _tags(self, kind: ActorRule, granted: list[str]) -> None:
        find, loose = self.rules.tags.find, Counter[str | None]()
        for name, count in self._old["loose"].items():
            loose[self.tag(name)] += count
        loose.update(kind.grants)
        loose.subtract(map(find, granted))
        self._new["loose"] = {tag: count for tag, count in loose.items() if tag and count > 0}
        self._new["tags"] = {tag: n for name, n in self._old["tags"].items() if (tag := find(name))}

    def _abilities(self, kind: ActorRule, granted: dict[str, list[float]]) -> None:
        rules, abilities, standby = self.rules.abilities, dict[str, list[float]](), {}
        for old_name, levels in self._old["abilities"].items():
            if name := self.need("ability", old_name, rules):
                abilities[name] = abilities.get(name, []) + levels
                if old_name in self._old["standby"] and starts_by_itself(rules[name]):
                    standby[name] = self._old["standby"][old_name]
        self._new |= {"abilities": abilities, "standby": standby}
        self._regrant(
            [(name, level) for name, levels in granted.items() for level in levels],
            [(name, level) for name, levels in kind.abilities.items() for level in levels],
        )

    def _regrant(self, old: list[Grant], new: list[Grant], kept: Iterable[Grant] = ()) -> None:
        if old == new:
            return

        def counted(grants: Iterable[Grant]) -> Counter[Grant]:
            found = ((self.find(name, self.rules.abilities), level) for name, level in grants)
            return Counter((name, float(level)) for name, level in found if name)

        had, has, owner = counted(old), counted(new), self._old["id"]
        self.gains += [(owner, each) for each in (has - had).elements()]
        self.losses += [(owner, each) for each in (had - has - counted(kept)).elements()]

    def _on_clock(self, plain: Plain, clock: str | None) -> Plain:
        """A copy that has as long to go on `clock` as it had on its own."""
        was = reading(self._saved, self._old, plain["clock"])
        moved = shifted(plain, reading(self.state, self._new, clock) - was)
        moved["clock"] = clock
        return moved

    def _holder(self, kind: str, plain: Plain, rule: LastingRule) -> Plain | None:
        for name in rule.signature.required:
            if name not in plain["vars"]:
                self.note(kind, rule.name, ENDED, f"it now needs the param {name!r}")
                return None
        new = self._on_clock(plain, rule.clock)
        new["name"], new["vars"] = rule.name, self.values(plain["vars"])
        return new

    def _drop(self, holder: Plain, restarts: bool = False) -> None:
        assert self.actor_id is not None
        for each in (holder, *_windows(holder)):
            self.unbound += each["bound"]
        if not restarts:
            self.dropped.append((self.actor_id, holder["id"]))

    def _effect(self, plain: Plain) -> Plain | None:
        name = self.need("effect", plain["name"], self.rules.effects)
        rule = self.rules.effects[name] if name else None
        new = self._holder("effect", plain, rule) if rule else None
        if not rule or not new:
            self._drop(plain)
        elif rule.instant:
            self.note("effect", rule.name, ENDED, "it is now instant")
            self._drop(plain)
            new = None
        elif (plain["ends"] is not None, plain["ticks"] is not None) != (
            is_timed(self.content.effects[rule.name]),
            rule.period is not None,
        ):
            self.note("effect", rule.name, RESTARTED, "it gained or lost its duration or period")
            self._drop(plain, restarts=True)
            self.restarts.append((self._old["id"], new))
            new = None
        had = self._noted["effects"].get(plain["name"], ())
        has = outline.loans(rule) if rule and new and rule.abilities else ()
        if (had or has) and not plain["inhibited"]:
            kept = [each for each in had if each[2]]
            self._regrant(*(_levelled(each, plain["level"]) for each in (had, has, kept)))
        return new

    def _match_places(self, old_name: str, name: str) -> dict[str, str]:
        """Where each task that can pause is now."""
        places = {trail: place for place, trail in outline.approaches(self.content, name).items()}
        old = self._noted["abilities"].get(old_name, {})
        return {place: places[trail] for place, trail in old.items() if trail in places}

    def _run(self, plain: Plain) -> Plain | None:
        name = self.need("ability", plain["name"], self.rules.abilities)
        new = name and self._holder("ability", plain, self.rules.abilities[name])
        if name and new:
            rule, places = self.rules.abilities[name], self._places(plain["name"], name)
            pauses = [branch["pause"] for branch in plain["branches"] if branch["pause"]]
            if all(places.get(pause["place"]) in rule.waits for pause in pauses):
                new["branches"] = [self._branch(each, rule, places) for each in plain["branches"]]
                return new | {
                    "event": self.value(plain["event"]),
                    "buttons": self._commands(plain["buttons"]),
                }
            self.note("ability", name, ENDED, "its waits, locals or windows have changed")
        self._drop(plain)
        return None

    def _branch(self, plain: Plain, ability: AbilityRule, places: dict[str, str]) -> Plain:
        kept = {}
        for key, value in self.values(plain["locals"]).items():
            place, space, name = key.partition(" ")  # A loop keeps its round under its place.
            if not space or place in places:
                kept[places[place] + space + name if space else key] = value
        pause = plain["pause"]
        if pause:
            place = places[pause["place"]]
            pause = self._on_clock(pause, ability.waits[place].clock) | {"place": place}
            if pause["kind"] == "task":
                pause |= {key: self.values(pause[key]) for key in ("arguments", "data")}
                pause["awaited"] = pause["awaited"] and self.tag(pause["awaited"])
            elif pause["kind"] == "play" and (montage := ability.waits[place].montage):
                pause["windows"] = [*map(dict, pause["windows"])]
                pause["owed"] = [each for each in pause["owed"] if hook_of(montage, *each)]
        return plain | {"locals": kept, "pause": pause}

    def _buffer(self, plain: Plain, kind: ActorRule) -> Plain | None:
        commands, presses = kind.moveset.commands if kind.moveset else {}, []
        for press in plain["presses"]:
            tag = self.need("command", press["command"], self.rules.tags)
            if tag in commands:
                about: Plain = {"command": tag, "buttons": self._commands(press["buttons"])}
                about["params"] = self.values(press["params"])
                presses.append(self._on_clock(press, commands[tag].clock) | about)
                continue
            if tag:
                self.note("command", tag, ENDED, "the actor no longer takes it")
            self.dropped.append((self._old["id"], press["id"]))
        find = self.rules.tags.find
        recent = [[tag, time] for name, time in plain["recent"] if (tag := find(name))]
        return plain | {"presses": presses, "recent": recent} if kind.moveset else None

    def _commands(self, names: list[str]) -> list[str]:
        return [tag for name in names if (tag := self.rules.tags.find(name))]

    def _cooldown(self, plain: Plain) -> tuple[str, Plain] | None:
        name = self.need("ability", plain["ability"], self.rules.abilities)
        rule = self._cooldown_rule(plain, name)
        if rule is None:
            if name:
                self.note("cooldown", plain["tag"] or name, ENDED, "no ability has it any longer")
            return None
        about = {"ability": rule.ability, "index": rule.index, "tag": rule.tag}
        return rule.key, self._on_clock(plain, rule.clock) | about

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

    def _forget_lost_bindings(self) -> None:
        lost = {*self.dropped, *((owner, effect["id"]) for owner, effect in self.restarts)}
        for actor in self.state["actors"] if lost else ():
            windows = [window for run in actor["runs"] for window in _windows(run)]
            for holder in (*actor["effects"], *actor["runs"], *windows):
                holder["bound"] = [row for row in holder["bound"] if (row[0], row[1]) not in lost]


def _windows(holder: Plain) -> list[Plain]:
    pauses = [branch["pause"] for branch in holder.get("branches", ()) if branch["pause"]]
    return [window for pause in pauses for window in pause.get("windows", ())]


def starts_by_itself(ability: AbilityRule) -> bool:
    return bool(ability.allowed or ability.activated_by)


def _levelled(loans: Iterable[list[object]], default: float) -> list[Grant]:
    return [
        (str(name), level if isinstance(level, float | int) else default)
        for name, level, _ in loans
    ]
