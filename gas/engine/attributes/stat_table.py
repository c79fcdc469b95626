"""The stats of abilities and effects, and which of the pack's modifiers can change each.

A stat is a number that a modifier may name: a var, `level`, a cost, a cooldown and so on.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Final, NamedTuple

from attrs import evolve, frozen

from gas.definitions import Cooldown, GameplayAbility, GameplayEffect, Modifier, Pack
from gas.errors import GasError, Path, unknown
from gas.tags import TagQuery, TagRegistry

EVERYTHING: Final = "*"  # as an `of`
BUILT_IN_STATS: Final = ("level", "cooldown", "charges", "duration", "period", "stack_limit")
COUNTS: Final = ("charges", "stack_limit")  # they round down, but not below 1
VAR: Final = "vars."

Owner = tuple[str, str]  # a section of the pack, and the name of a definition in it
ModifierId = tuple[str, int]  # an effect's name, and a position in its `modifiers`
Selector = str | TagQuery


class WrittenStat(NamedTuple):
    """One number of one definition."""

    owner: Owner
    name: str  # in full, so a var's begins with `vars.`
    formula: float | bool | str
    cooldown_tag: str | None = None

    @property
    def short_name(self) -> str:
        bare = self.name.removeprefix(VAR)
        return self.name if bare in BUILT_IN_STATS else bare

    @property
    def is_readable(self) -> bool:
        """Whether the definition's later formulas can read it."""
        return self.name == "level" or self.name.startswith(VAR)


@frozen(eq=False)
class Stat:
    """A number that some modifiers can change."""

    modifiers: frozenset[ModifierId]
    least: float  # modifiers cannot take it below this
    names: frozenset[str] = frozenset()  # what an `only` can call it by, if any may reach it


def full_name(stat: str) -> str:
    """A bare name is a var's, unless it is a built-in stat."""
    return stat if stat in BUILT_IN_STATS or "." in stat else VAR + stat


def selectors(modifier: Modifier) -> Sequence[Selector]:
    """The names, tags and queries in a modifier's `of`."""
    if isinstance(modifier.of, str | TagQuery):
        return (modifier.of,)
    return modifier.of if isinstance(modifier.of, Sequence) else ()


def _least(stat: str) -> float:
    if stat == "period":
        return 1 / 60  # A period of zero would tick without end.
    return float("-inf") if stat.startswith(VAR) else 0.0


class StatTable:
    """Follows from the pack alone. Without a modifier that has `of`, nothing is worked out."""

    def __init__(self, pack: Pack, tags: TagRegistry) -> None:
        self._pack, self._tags = pack, tags
        self.not_numbers: set[tuple[Owner, str]] = set()  # vars that hold tags, actors and so on
        self._reach: dict[Selector, dict[str, list[WrittenStat]]] = {}

    def definition(self, owner: Owner) -> GameplayAbility | GameplayEffect:
        section, name = owner
        return self._pack.abilities[name] if section == "abilities" else self._pack.effects[name]

    def named(self, name: str) -> list[Owner]:
        """The ability and the effect of this name. `effects.burn` means only the effect."""
        sections = {"abilities": self._pack.abilities, "effects": self._pack.effects}
        section, _, bare = name.partition(".")
        owners = [(each, name) for each, known in sections.items() if name in known]
        return owners or ([(section, bare)] if bare in sections.get(section, ()) else [])

    def spelling(self, name: str) -> str:
        """An ability's or effect's name as it is, or a tag as it was declared."""
        if found := (name if self.named(name) else self._tags.find(name)):
            return found
        known = [*self._pack.abilities, *self._pack.effects, *self._tags.lineage]
        raise GasError(unknown("ability, effect or tag", name, known))

    def calls_any(self, name: str, modifier: Modifier) -> bool:
        """Whether a name or tag stands for anything that the modifier's `of` and `stat` pick."""
        wanted = full_name(str(modifier.stat))
        picked = (stat for each in selectors(modifier) for stat in self.reach(each).get(wanted, ()))
        return any(name in self._names_of(stat) for stat in picked)

    def _names_of(self, stat: WrittenStat) -> frozenset[str]:
        if stat.cooldown_tag:
            return frozenset([stat.cooldown_tag])
        tags = (each for tag in self._described[stat.owner] for each in self._tags.lineage[tag])
        return frozenset([stat.owner[1], ".".join(stat.owner), *tags])

    def stats_of(self, owner: Owner) -> Iterator[WrittenStat]:
        """A definition's stats, each before those that may read it."""
        written = self.definition(owner)
        yield WrittenStat(owner, "level", 1.0)
        for name, formula in written.vars.items():
            yield WrittenStat(owner, VAR + name, formula)
        if isinstance(written, GameplayEffect):
            limit = written.stacking.limit if written.stacking else None
            times = {"duration": written.duration, "period": written.period, "stack_limit": limit}
            for name, number in times.items():
                if number is not None and number != "infinite":
                    yield WrittenStat(owner, name, number)
            return
        for name, amount in written.cost.items():
            yield WrittenStat(owner, f"cost.{name}", amount)
        listed = written.cooldown
        for entry in listed if isinstance(listed, tuple | list) else (listed,):
            table = Cooldown(time=entry) if isinstance(entry, int | float | str) else entry
            if isinstance(table, Cooldown):
                tag = table.tag and (self._tags.find(table.tag) or table.tag)
                yield WrittenStat(owner, "cooldown", table.time, tag)
                yield WrittenStat(owner, "charges", table.charges, tag)

    def find(self, path: Path, stat: str, cooldown_tag: str | None = None) -> Stat | None:
        """A stat of the definition at `path`, or None if no modifier can change it."""
        stats = self._stats and self._stats.get((str(path[0]), str(path[1])))
        return stats.get((full_name(stat), cooldown_tag)) if stats else None

    def modifies(self, path: Path) -> bool:
        """Whether a modifier can change any stat of the definition at `path`."""
        return (path[0], path[1]) in self._stats

    @cached_property
    def modifiers(self) -> dict[ModifierId, Modifier]:
        return {
            (name, index): modifier
            for name, effect in self._pack.effects.items()
            for index, modifier in enumerate(effect.modifiers)
            if modifier.attribute is None and isinstance(modifier.stat, str)
        }

    @cached_property
    def restacks_overrides(self) -> bool:
        """Whether any override, of a stat or an attribute, can become the newest by restacking."""
        stacking = (each for each in self._pack.effects.values() if each.stacking)
        return any("override" in each.amounts for effect in stacking for each in effect.modifiers)

    def reach(self, selector: Selector) -> dict[str, list[WrittenStat]]:
        """The stats of all that a name, tag or query picks, by their full names."""
        if selector not in self._reach:
            found = self._reach[selector] = {}
            for stat in self._picked(selector):
                found.setdefault(stat.name, []).append(stat)
        return self._reach[selector]

    def _picked(self, selector: Selector) -> Iterator[WrittenStat]:
        shared: list[str | None] = []
        if isinstance(selector, TagQuery):
            owners = [each for each, tags in self._described.items() if self._test(selector, tags)]
            named = filter(None, map(self._tags.find, selector.tags()))
            shared = [tag for tag in named if self._test(selector, {tag})]
        elif selector == EVERYTHING:
            owners = list(self._described)
        elif not (owners := self.named(selector)):
            shared = [self._tags.find(selector)]
            owners = self._by_tag.get(shared[0], [])
        for owner in owners:
            yield from (each for each in self.stats_of(owner) if each.cooldown_tag is None)
        for tag in filter(None, shared):
            yield from self._shared_cooldowns.get(tag, ())

    def _test(self, query: TagQuery, held: set[str]) -> bool:
        def holds(name: str, exact: bool) -> bool:
            tag = self._tags.find(name)
            return tag in held if exact else any(tag in self._tags.lineage[each] for each in held)

        return query.test(holds)

    @cached_property
    def _described(self) -> dict[Owner, set[str]]:
        """The tags that a query sees on each definition. An effect's include those it grants."""
        abilities, effects = self._pack.abilities.items(), self._pack.effects.items()
        written = {("abilities", name): (*each.tags,) for name, each in abilities}
        written |= {("effects", name): (*each.tags, *each.grants) for name, each in effects}
        find = self._tags.find
        return {owner: set(filter(None, map(find, tags))) for owner, tags in written.items()}

    @cached_property
    def _by_tag(self) -> dict[str | None, list[Owner]]:
        owners: defaultdict[str | None, list[Owner]] = defaultdict(list)
        for owner, tags in self._described.items():
            for tag in {parent for each in tags for parent in self._tags.lineage[each]}:
                owners[tag].append(owner)
        return owners

    @cached_property
    def _shared_cooldowns(self) -> dict[str, list[WrittenStat]]:
        stats = defaultdict(list)
        for name in self._pack.abilities:
            for stat in self.stats_of(("abilities", name)):
                if stat.cooldown_tag:
                    stats[stat.cooldown_tag].append(stat)
        return stats

    @cached_property
    def _stats(self) -> dict[Owner, dict[tuple[str, str | None], Stat]]:
        # Modifiers that are aimed alike are matched once, and stats that they reach share a set.
        aimed: defaultdict[tuple[Selector, str], list[ModifierId]] = defaultdict(list)
        for modifier_id, modifier in self.modifiers.items():
            for selector in selectors(modifier):
                aimed[selector, full_name(str(modifier.stat))].append(modifier_id)
        reached: defaultdict[WrittenStat, list[tuple[Selector, str]]] = defaultdict(list)
        for selector, name in aimed:
            for stat in self.reach(selector).get(name, ()):
                reached[stat].append((selector, name))
        shared = {
            aims: Stat(frozenset(each for aim in aims for each in aimed[aim]), _least(aims[0][1]))
            for aims in {tuple(each) for each in reached.values()}
        }
        stats: dict[Owner, dict[tuple[str, str | None], Stat]] = {}
        narrowed = {each for each, modifier in self.modifiers.items() if modifier.only is not None}
        for stat, aims in reached.items():
            found = shared[tuple(aims)]
            if not narrowed.isdisjoint(found.modifiers):
                found = evolve(found, names=self._names_of(stat))
            stats.setdefault(stat.owner, {})[stat.name, stat.cooldown_tag] = found
        return stats
