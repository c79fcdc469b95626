"""What is counted during one fight."""

from __future__ import annotations

from collections import defaultdict

from attrs import Factory, define

from gas.engine.core.causes import Cause
from gas.engine.listeners.records import AbilityChange, EffectChange, Refused, TagChange

Key = tuple[str, ...]
"""A metric, such as `("damage", "mage", "effect", "burn")`. Users see it joined with dots."""

NO_CAUSE = "(none)"


@define
class Pool:
    """The writes to one attribute of one fighter."""

    gained: float = 0.0
    lost: float = 0.0
    wasted: float = 0.0  # gains past the maximum
    overdrawn: float = 0.0  # losses past the minimum

    def book(self, amount: float) -> None:
        if amount > 0:
            self.gained += amount
        else:
            self.lost -= amount


@define(eq=False)
class Account:
    """One fighter's figures."""

    name: str
    pools: defaultdict[str, Pool] = Factory(lambda: defaultdict(Pool))
    totals: defaultdict[Key, float] = Factory(lambda: defaultdict(float))
    summoned: bool = False
    _since: dict[Key, float] = Factory(dict)  # when each effect or tag that is up came up
    _active: defaultdict[str, set[int]] = Factory(lambda: defaultdict(set))  # ids, by effect

    def of_summon(self) -> Account:
        """What a summon does counts for this fighter, but not what happens to it."""
        return Account(self.name, totals=self.totals, summoned=True)

    def count(self, kind: str, *details: str) -> None:
        self.totals[kind, self.name, *details] += 1

    def credit(self, subject: Account, amount: float, cause: Cause | None) -> None:
        """This fighter changed the health of `subject`. Hurting oneself is not damage dealt."""
        if amount > 0 or subject.name != self.name:
            self.add("healing" if amount > 0 else "damage", abs(amount), cause)

    def add(self, kind: str, amount: float, cause: Cause | None) -> None:
        """`kind` is damage, healing or absorbed."""
        totals = self.totals
        ability, effect = (cause.ability, cause.effect) if cause else (None, None)
        totals[kind, self.name] += amount
        totals[kind, self.name, "ability", ability or NO_CAUSE] += amount
        totals[kind, self.name, "effect", effect or NO_CAUSE] += amount

    def note_effect(self, change: EffectChange) -> None:
        if change.id is not None:
            active = self._active[change.effect]
            if change.kind in ("applied", "resumed"):
                active.add(change.id)
            elif change.kind in ("ended", "inhibited"):
                active.discard(change.id)
            self._set_up(("effect", change.effect), bool(active), change.time)

    def note_tag(self, change: TagChange) -> None:
        self._set_up(("tag", change.tag), change.new > 0, change.time)

    def note_ability(self, change: AbilityChange) -> None:
        if change.kind == "activated":
            self.count("uses", change.ability)
        elif change.reason == "interrupted":
            self.count("interrupted", change.ability)

    def note_refusal(self, refusal: Refused) -> None:
        self.count("refused", refusal.name, refusal.reasons[0].kind)

    def _set_up(self, what: Key, up: bool, time: float) -> None:
        if up and not self.summoned:
            self._since.setdefault(what, time)
        elif what in self._since and (seconds := time - self._since.pop(what)):
            self.totals["uptime", self.name, *what] += seconds

    def close(self, health: str, time: float) -> dict[Key, float]:
        """Its figures, as of `time`, when it fell or the fight ended."""
        for what in list(self._since):
            self._set_up(what, False, time)
        name = self.name
        figures = {
            key: total / time if key[0] == "uptime" else total for key, total in self.totals.items()
        }
        for attribute, pool in self.pools.items():
            if attribute == health:
                figures["taken", name], figures["overkill", name] = pool.lost, pool.overdrawn
                figures["overheal", name] = pool.wasted
            else:
                flows = {"spent": pool.lost, "gained": pool.gained, "wasted": pool.wasted}
                figures |= {(kind, name, attribute): each for kind, each in flows.items() if each}
        return figures
