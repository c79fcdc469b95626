"""Migrating an encoded world to other content. `reconcile` does the part that runs the rules."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from gas.engine.actors.actor import Actor
from gas.engine.actors.attribute_sets import kind_with
from gas.engine.time.clocks import WORLD
from gas.loading import Content
from gas.state import format_1
from gas.state.declarations import defaults_of
from gas.state.encode import frozen_record
from gas.state.migrate_instances import Grant, InstanceMigrator
from gas.state.rewriting import Clocks
from gas.state.shapes import Plain

_BY_HAND = ("clock", "turns")


class Migrator(InstanceMigrator):
    """Makes `state` from `saved`, which it leaves as it is. `noted` is the save's outline.

    With a `destination`, the world's own values from another world, every timer is moved to there.
    """

    def __init__(
        self, content: Content, saved: Plain, noted: Plain, destination: Plain | None = None
    ) -> None:
        super().__init__(content, noted)
        if "trails" in noted:
            self.doubtful = format_1.doubtful_redirects(saved, self.redirects)
        self.is_patch = True  # False if the rules are known to be those that it was saved under
        # For each actor, the grants to take back and to make. A pair is a change of level.
        self.regrants: list[tuple[int, str, float | None, float | None]] = []
        actors = {each["id"]: defaults_of(Actor) | each for each in saved["actors"]}
        world = destination or saved | {"turns": self._shared_turns(saved["turns"], actors)}
        self.before, self.after = Clocks(saved, actors), Clocks(world, {})
        self.after.actors = {actor_id: self._clocks(each) for actor_id, each in actors.items()}
        self.state = world | {"actors": [*map(self._actor, actors.values())]}

    # Clocks

    def _shared_turns(self, turns: dict[str, int], actors: dict[int, Plain]) -> dict[str, int]:
        """A clock that each actor used to have goes on from the furthest of their readings."""
        clocks = self.rules.clocks
        readings: dict[str, dict[int, int]] = {}
        living = [actor for actor in actors.values() if actor["alive"]]
        for actor in living:
            for name, reading in self.renamed("clock", actor["turns"], clocks, None).items():
                readings.setdefault(name, {})[actor["id"]] = reading
        shared = self.renamed("clock", turns, clocks, "missing")
        for name, each in readings.items():
            if clocks[name] == WORLD:
                furthest = shared.setdefault(name, max(each.values()))
                for self.actor_id in (key for key in each if each[key] != furthest):
                    self.note("clock", name, "dropped", "all actors now share it")
        return {name: reading for name, reading in shared.items() if clocks[name] == WORLD}

    def _clocks(self, old: Plain) -> Plain:
        """An actor's clocks. One that all actors used to share goes on from where it was."""
        self.actor_id, clocks = old["id"], self.rules.clocks
        turns = self.renamed("clock", old["turns"], clocks, "missing" if old["alive"] else None)
        turns = self.renamed("clock", self.before.world["turns"], clocks, None) | turns
        clock, now = old["clock"], self.after.world["now"]
        if now != self.before.world["now"]:
            rates = clock[2:] if clock else [1, 1, 1, 1]
            clock = [now, self.before.reading(old["id"], None), *rates]
        return {"clock": clock, "turns": {k: n for k, n in turns.items() if clocks[k] != WORLD}}

    # Actors

    def _actor(self, old: Plain) -> Plain:
        self.actor_id, kinds = old["id"], self.rules.actors
        name = self.need("actor", old["kind"], kinds) if old["alive"] else None
        if name is None:
            for holder in (*old["effects"], *old["runs"]):
                self.release(holder)
            return self._despawned(frozen_record(old))
        # A set that was removed, and is no longer defined, is no loss.
        sets = self.rules.attribute_sets
        changes = {k: adds for k, adds in old["set_changes"].items() if adds or self.find(k, sets)}
        old = old | {"set_changes": changes}
        self.kind = kind = kind_with(kinds[name], self.merge("attribute_sets", changes))
        self.attributes = kind.layout.attributes
        noted = self.noted["actors"].get(old["kind"], {"abilities": {}, "grants": []})
        self.regrant(_grants(noted["abilities"].items()), _grants(kind.abilities.items()), [])
        new = self.fields(Actor, old, skip=_BY_HAND) | self.after.actors[old["id"]]
        loose = Counter[str | None](new["loose"])
        loose.update(kind.grants)
        loose.subtract(map(self.rules.tags.find, noted["grants"]))
        with self.quietly():
            counts = self.merge("tags", old["tags"])
        return (
            new
            | self._attributes(old, new)
            | {
                "kind": name,
                "tags": counts,
                "loose": {tag: count for tag, count in loose.items() if tag and count > 0},
                "cooldowns": self.keyed_cooldowns(new["cooldowns"].values()),
            }
        )

    def _despawned(self, old: Plain) -> Plain:
        """A despawned actor is only read, so all that it needs is the new names."""
        name = self.find(old["kind"], self.rules.actors)
        changes = self.renamed("", old["set_changes"], self.rules.attribute_sets, None)
        known = kind_with(self.rules.actors[name], changes).layout.values if name else {}
        self.attributes = {*known, *(each for each in old["values"] if not self.find(each, known))}
        with self.quietly():
            new = self.fields(Actor, old, skip=_BY_HAND) | self.after.actors[old["id"]]
            tables = {key: self.merge("attributes", old[key]) for key in ("bases", "values")}
            tables["tags"] = self.merge("tags", old["tags"])
        return new | tables | {"kind": name or old["kind"]}

    def _attributes(self, old: Plain, new: Plain) -> Plain:
        known = self.kind.layout.attributes
        bases = self.merge("attributes", old["bases"])
        values = self.renamed("attribute", old["values"], self.kind.layout.values, None)
        for name in [name for name in bases if not known[name].writable]:
            self.note("attribute", name, "dropped", "it is no longer stored")
            del bases[name]
        for name in values.keys() - bases.keys():
            if known[name].writable:
                if self._is_modified(name, new["effects"]):
                    self.note("attribute", name, "restarted", "it is no longer derived")
                else:
                    bases[name] = values[name]
        return {"bases": bases, "values": values}

    def _is_modified(self, attribute: str, effects: list[Plain]) -> bool:
        """If so, its current value does not tell what its formula gave."""
        rules = (self.rules.effects[each["name"]] for each in effects)
        return any(key.partition(".")[0] == attribute for each in rules for key, _ in each.channels)

    def regrant(self, old: list[Grant], new: list[Grant], kept: list[Grant]) -> None:
        """A kind or an effect granted `old` and now grants `new`. Those in `kept` stay."""
        if old == new and not self.redirects:
            return

        def counted(grants: Iterable[Grant]) -> Counter[Grant]:
            found = ((self.find(name, self.rules.abilities), level) for name, level in grants)
            return Counter((name, level) for name, level in found if name)

        had, has, keeps = counted(old), Counter(new), counted(kept)
        gained = sorted((has - had).elements())
        for name, level in sorted((had - has).elements()):
            if moved := next((each for each in gained if each[0] == name), None):
                gained.remove(moved)
            if moved or not keeps[name, level]:
                self.regrants.append((self.owner, name, level, moved and moved[1]))
        self.regrants += [(self.owner, name, None, level) for name, level in gained]


def _grants(abilities: Iterable[tuple[str, Iterable[float]]]) -> list[Grant]:
    return [(name, float(level)) for name, levels in abilities for level in levels]
