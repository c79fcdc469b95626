"""All the compiled rules of one pack, by name."""

from __future__ import annotations

from collections.abc import Container
from typing import TYPE_CHECKING

from attrs import Factory, define, field

from gas.definitions import Pack
from gas.engine.abilities.rules import AbilityRule
from gas.engine.actors.rules import ActorRule
from gas.engine.attributes.stat_table import StatTable
from gas.engine.core.rules import Names, Picker
from gas.engine.effects.rules import EffectRule
from gas.engine.events.rules import EventRule
from gas.errors import GasError, Path, unknown
from gas.tags import GameplayTagContainer, TagQuery, TagRegistry

if TYPE_CHECKING:
    from gas.engine.actions.rules import CommandRule, MovesetRule
    from gas.engine.compiler.standalone import FormulaCompiler
    from gas.engine.compiler.tick_reads import TickReadsTable
    from gas.engine.priorities.rules import PriorityListRule
    from gas.engine.tooltips.templates import Template


@define(eq=False, repr=False)
class Rules:
    """Everything that a world needs from its content."""

    pack: Pack  # as written, for explanations
    tags: TagRegistry
    no_tags: GameplayTagContainer
    words: frozenset[str] = frozenset()  # text that is a value without being a tag
    redirects: dict[str, str] = Factory(dict)  # the final name of each case-folded old one
    effects: Names[EffectRule] = Factory(lambda: Names("effect"))
    quick_effects: dict[str, EffectRule] = Factory(dict)  # the same: a plain dict is read faster
    abilities: Names[AbilityRule] = Factory(lambda: Names("ability"))
    abilities_by_tag: dict[str, list[AbilityRule]] = Factory(dict)  # under each parent too
    actors: Names[ActorRule] = Factory(lambda: Names("actor"))
    clocks: Names[str] = Factory(lambda: Names("clock", "declare it in [clocks]"))  # its scope
    host: Names[str] = Factory(lambda: Names("host function", "declare it in [host]"))
    events: dict[str, EventRule] = Factory(dict)  # every declared tag
    pickers: dict[tuple[str, str], Picker] = Factory(dict)  # by kind and name
    tag_events: dict[str, tuple[EventRule | None, ...]] = Factory(dict)  # gained, lost, counted
    commands: dict[str, CommandRule] = Factory(dict)
    montage_parts: dict[str, Names[None]] = Factory(  # the names in all montages, by kind
        lambda: {kind: Names(kind) for kind in ("window", "notify", "section")}
    )
    movesets: Names[MovesetRule] = Factory(lambda: Names("moveset"))
    priority_lists: Names[PriorityListRule] = Factory(lambda: Names("priority list"))
    attribute_sets: Names[None] = Factory(lambda: Names("attribute set"))
    tooltips: dict[Path, Template] = Factory(dict)  # by section and name
    reads_causes: bool = False  # whether some formula reads `event.cause`
    compiler: FormulaCompiler = field(init=False)  # for further formulas about this pack
    tick_reads: TickReadsTable = field(init=False)
    stats: StatTable = field(init=False)

    def __attrs_post_init__(self) -> None:
        self.stats = StatTable(self.pack, self.tags)
        self.effects.pack = self.abilities.pack = self.actors.pack = self.pack
        self.attribute_sets.pack = self.movesets.pack = self.priority_lists.pack = self.pack

    def renamed(self, name: str, known: Container[str]) -> str:
        """What a name that the game has stored is now called. One that is `known` stays."""
        return name if name in known else self.redirects.get(name.casefold(), name)

    def event(self, name: str) -> EventRule:
        return self.events[self.tags.canonical(name)]

    def picker(self, kind: str, name: str) -> Picker:
        """Picks the effect or ability of this name, or else those with this tag."""
        if (kind, name) not in self.pickers:
            known = self.pack.effects if kind == "effect" else self.pack.abilities
            if name in known:
                picker = Picker(frozenset([name]), None)
            elif tag := self.tags.find(name):
                picker = Picker(frozenset(), TagQuery(any=(tag,)))
            else:
                raise GasError(unknown(f"{kind} or tag", name, [*known, *self.tags.lineage]))
            self.pickers[kind, name] = picker
        return self.pickers[kind, name]
