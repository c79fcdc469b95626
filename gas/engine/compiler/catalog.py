"""Every name that a pack declares, for looking up and for suggesting."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping
from copy import copy
from typing import TypeVar, get_args

from attrs import evolve

from gas.definitions import Attribute, AttributeSet, Pack, tasks
from gas.definitions.keys import Visibility
from gas.engine.core.pack_rules import Rules
from gas.engine.core.results import END_REASONS, REFUSAL_KINDS, WAKE_REASONS
from gas.engine.core.rules import Picker, other_kind
from gas.engine.formula.lookups import CurveFunction, Table
from gas.engine.formula.scope import FormulaError
from gas.engine.formula.usage import Noted
from gas.engine.time.clocks import WORLD
from gas.errors import unknown
from gas.tags import GameplayTagContainer, TagRegistry

T = TypeVar("T")

SECTIONS = {
    "effect": "effects",
    "ability": "abilities",
    "actor": "actors",
    "attribute set": "attribute_sets",
    "curve": "curves",
    "table": "tables",
    "clock": "clocks",
    "montage": "montages",
    "moveset": "movesets",
    "priority list": "priority_lists",
}
# Tags match in any case, so these reasons give way to a pack's tag such as `Suppressed`.
_SHADOWABLE_WORDS = ("suppressed", "undone", "unequipped")
_VISIBILITIES = get_args(Visibility)
_QUOTED = re.compile(r"""['"](\w+)['"]""")
_SUGGESTION_BUDGET = 100_000  # names compared, so that many mistakes in a large pack load quickly


def attributes_of(attribute_set: AttributeSet) -> Iterator[tuple[str, Attribute]]:
    """A set's attributes, with the short forms written out, each at least as hidden as the set."""
    hidden = attribute_set.visible_to
    for name, each in attribute_set.attributes.items():
        if isinstance(each, str):
            each = Attribute(derived=each)
        elif not isinstance(each, Attribute):
            each = Attribute(initial=each)
        is_too_open = _VISIBILITIES.index(each.visible_to) < _VISIBILITIES.index(hidden)
        yield name, evolve(each, visible_to=hidden) if is_too_open and not each.meta else each


def _wait_names(listed: tasks.Tasks) -> Iterator[str]:
    """The names that waits are given, outright or in quotes in a formula."""
    for task in listed:
        if isinstance(task, str):
            continue
        if isinstance(task, tasks.Wait) and (name := getattr(task.wait, "name", None)):
            yield from _QUOTED.findall(name) or [name]
        elif isinstance(task, tasks.Group | tasks.Each | tasks.Repeat):
            yield from _wait_names(task.do)
        elif isinstance(task, tasks.Parallel | tasks.Race):
            for branch in getattr(task, task.task_key()):
                yield from _wait_names(branch)
        yield from _wait_names(task.else_)


class Catalog:
    """A look-up raises `FormulaError`: without a message if the name's definition is broken."""

    def __init__(
        self, pack: Pack, tags: TagRegistry, broken: Mapping[str, Collection[str]]
    ) -> None:
        self.pack = pack
        self.tags = tags
        self.broken = broken
        self.rules = Rules(pack, tags, GameplayTagContainer(tags))
        self.declarations: dict[str, list[Attribute]] = {}
        for attribute_set in pack.attribute_sets.values():
            for name, attribute in attributes_of(attribute_set):
                self.declarations.setdefault(name, []).append(attribute)
        self.attributes: Collection[str] = self.declarations.keys()
        self.formulas = self._with_broken("formulas", pack.formulas)
        self.host = self._with_broken("host", pack.host)
        self.curves: dict[str, CurveFunction] = {}
        self.tables: dict[str, Table] = {}
        self.words = {*END_REASONS, *REFUSAL_KINDS, *WAKE_REASONS, *self.attributes}
        self.words.difference_update(word for word in _SHADOWABLE_WORDS if word in tags)
        self.words.update(pack.effects, pack.abilities, *broken.values())
        waits = (name for each in pack.abilities.values() for name in _wait_names(each.tasks))
        names = (*pack.actors, *pack.montages, *waits)
        self.words.update(name for name in names if name not in tags)
        self.reads: list[Noted] = []  # where look-ups are recorded; see `Build.checking`
        self._vars = {name for each in pack.effects.values() for name in (*each.params, *each.vars)}
        self._budget = _SUGGESTION_BUDGET
        self._further_words: Collection[str] = ()

    def fresh(self, words: Collection[str]) -> Catalog:
        """A copy for use after loading, which also knows `words`."""
        twin = copy(self)
        twin.reads, twin._budget, twin._further_words = [], _SUGGESTION_BUDGET, words
        return twin

    def _with_broken(self, section: str, sound: Mapping[str, T]) -> Mapping[str, T | None]:
        return {**dict.fromkeys(self.broken.get(section, ())), **sound}

    def unknown(self, kind: str, name: str, known: Collection[str], advice: str = "") -> str:
        self._budget -= len(known)
        return unknown(kind, name, known if self._budget > 0 else (), advice)

    def named(self, kind: str, name: str) -> str:
        """Check that a definition exists."""
        section = SECTIONS[kind]
        known = getattr(self.pack, section)
        if name in self.broken.get(section, ()):
            raise FormulaError()
        if name not in known:
            advice = other_kind(self.pack, name) or f"define it in [{section}]"
            raise FormulaError(self.unknown(kind, name, known, advice))
        self.reads.append((kind, name, None))
        return name

    def tag(self, name: str) -> str:
        tag = self.tags.find(name)
        if tag is None:
            raise FormulaError(self.unknown("tag", name, self.tags.lineage, "declare it in [tags]"))
        self.reads.append(("tag", tag, None))
        return tag

    def word(self, text: str) -> str:
        """Text in a formula is a tag, a reason, a table's key, or the name of a definition."""
        if text in self.words or text in self._further_words:
            self.reads.append(("word", text, None))
            return text
        if text not in self.tags:
            known = (
                [*self.tags.lineage, *self.words, *self._further_words] if self._budget > 0 else []
            )
            raise FormulaError(self.unknown("tag", text, sorted(known), "declare it in [tags]"))
        return self.tag(text)

    def attribute(self, name: str) -> str:
        if name in self.declarations:
            self.reads.append(("attribute", name, None))
            return name
        if name in self.broken.get("attributes", ()):
            raise FormulaError()
        advice = "declare it in [attribute_sets]"
        raise FormulaError(self.unknown("attribute", name, self.attributes, advice))

    def effect_var(self, name: str) -> str:
        if name not in self._vars:
            raise FormulaError(self.unknown("var", name, sorted(self._vars)))
        self.reads.append(("effect var", name, None))
        return name

    def curve(self, name: str) -> CurveFunction:
        if self.named("curve", name) not in self.curves:
            raise FormulaError()
        return self.curves[name]

    def table(self, name: str) -> Table:
        return self.tables[self.named("table", name)]

    def clock(self, name: str) -> str:
        return name if name == WORLD else self.named("clock", name)

    def picker(self, kind: str, name: str) -> Picker:
        """Picks the effect or ability of this name, or else those with this tag."""
        section = SECTIONS[kind]
        known = getattr(self.pack, section)
        if name in known or name in self.broken.get(section, ()):
            self.named(kind, name)
        elif name in self.tags:
            self.tag(name)
        else:
            names = [*known, *self.tags.lineage] if self._budget > 0 else []
            raise FormulaError(self.unknown(f"{kind} or tag", name, names))
        return self.rules.picker(kind, name)
