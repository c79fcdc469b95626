"""The definition or tag that a task names: written out, or given by a formula."""

from __future__ import annotations

from collections.abc import Container
from contextlib import suppress
from typing import Final, NamedTuple

from gas.definitions.keys import TagTest, Values
from gas.definitions.tasks import EffectQuery, Effects
from gas.engine.compiler.build import Build
from gas.engine.compiler.catalog import SECTIONS
from gas.engine.compiler.writer import Writer
from gas.engine.core.rules import Picker, Signature
from gas.engine.formula.effect_functions import EFFECT
from gas.engine.formula.functions import is_quoted_choice, picker_code, quoted_answers
from gas.engine.formula.scope import ANY, LIST, TAG, FormulaError
from gas.engine.formula.syntax import parse_expression
from gas.engine.formula.usage import COMPUTED
from gas.errors import Path

_FORMULA_SIGNS: Final = frozenset("'\"([")


class Choice(NamedTuple):
    """`code` gives the rule. `name` is None if a formula gives it, or after a mistake."""

    code: str
    name: str | None = None
    computed: bool = False

    def arguments(self, w: Writer, path: Path, known: Signature | None, params: Values) -> str:
        """Code for its params, which are checked as the task runs if they cannot be now."""
        given = w.arguments((*path, "params"), known, params)
        if self.computed:
            given = w.keep(given)
            w.at(path)
            given = f"fitting_params({self.code}.signature, {given})"
        return w.keep(given)


def is_formula(w: Writer, written: str, *defined: Container[str]) -> bool:
    """A definition wins over a var of its name, but the tag `School` does not hide `school`."""
    tags = w.build.catalog.tags
    if holders := [names for names in defined if written in names]:
        only_by_case = all(each is tags for each in holders) and tags.find(written) != written
        return only_by_case and may_hold_name(w, written)
    return written.partition(".")[0] in w.scope.names or not _FORMULA_SIGNS.isdisjoint(written)


def may_hold_name(w: Writer, written: str) -> bool:
    """Whether this is a param, var, local or event field that could stand for a definition."""
    root, _, field = written.partition(".")
    if root == "event" and field in w.scope.event_fields:
        return w.scope.event_fields[field].kind == TAG
    return written in w.scope.names and w.scope.names[written].kind in (TAG, ANY, EFFECT, LIST)


def choose(w: Writer, path: Path, kind: str, written: str) -> Choice:
    """`kind` is effect, ability, event or actor."""
    build, table = w.build, "events" if kind == "event" else SECTIONS[kind]

    def checked(name: str) -> str:
        return build.catalog.tag(name) if kind == "event" else build.catalog.named(kind, name)

    defined: Container[str] = build.catalog.tags if kind == "event" else getattr(build.pack, table)
    if not is_formula(w, written, defined):
        with build.checking(path):
            name = checked(written)
            if kind == "actor":  # Actors are compiled last.
                return Choice(f"kernel.rules.actors[{name!r}]", name)
            return Choice(w.ref(getattr(build.rules, table)[name], kind), name)
        return Choice("placeholder")
    with w.translating(path, written) as translator:
        node = parse_expression(written)
        for name in quoted_answers(node):
            checked(name)
        translator.note("tag" if kind == "event" else kind, COMPUTED)
        look_up = "event" if kind == "event" else f"{table}.named"
        code = w.keep(f"kernel.rules.{look_up}({translator.code(node, TAG)})", kind)
        return Choice(code, computed=True)
    return Choice("placeholder")


def choose_tag(w: Writer, path: Path, written: str) -> str:
    """Code for a declared tag."""
    if is_formula(w, written, w.build.catalog.tags):
        return f"{choose(w, path, 'event', written).code}.tag"  # Every tag is also an event.
    return repr(w.build.tag(path, written))


def possible_events(build: Build, formula: str) -> tuple[str, ...]:
    """Tags that cover each event that a formula may give, with those below them."""
    tags = build.rules.tags
    with suppress(FormulaError):  # `choose` has reported it.
        node = parse_expression(formula)
        if is_quoted_choice(node) and (named := [*filter(tags.find, quoted_answers(node))]):
            return tuple(named)
    return tuple(tag for tag, lineage in tags.lineage.items() if len(lineage) == 1)


def choose_picker(w: Writer, path: Path, kind: str, written: str | TagTest) -> str:
    """Code for what picks effects or abilities, from a name, a tag, a list, or a tag query."""
    defined = getattr(w.build.pack, SECTIONS[kind]), w.build.catalog.tags
    if not (isinstance(written, str) and is_formula(w, written, *defined)):
        return w.ref(w.build.picker(kind, path, written), "picker")
    with w.translating(path, written) as translator:
        return picker_code(translator, kind, parse_expression(written))
    return "placeholder"


def effect_picker(w: Writer, path: Path, written: Effects) -> tuple[str, str | None]:
    """Code for the picker of some effects, and for the source that they must have."""
    if not isinstance(written, EffectQuery):
        return choose_picker(w, path, "effect", written), None
    build, named, effect = w.build, [], Choice("")
    if written.effect is not None:
        effect = choose(w, (*path, "effect"), "effect", written.effect)
        named.append(frozenset([effect.name] if effect.name else build.pack.effects))
    if written.modifies is not None:
        named.append(_modifying(build, (*path, "modifies"), written.modifies))
    everything = not named and written.tags is None
    if everything and written.source is None:
        build.conflict(path, "a query needs `effect`, `tags`, `modifies` or `source`")
    query = None
    if written.tags is not None or everything:
        query = build.query((*path, "tags"), written.tags or (), "all" if everything else "any")
    names = frozenset.intersection(*named) if named else frozenset()
    picker = w.ref(Picker(names, query, bool(named and query)), "picker")
    source = None if written.source is None else w.actor((*path, "source"), written.source, "")
    return f"{picker}.only({effect.code}.name)" if effect.computed else picker, source


def _modifying(build: Build, path: Path, attribute: str) -> frozenset[str]:
    build.attribute(path, attribute)
    return frozenset(
        name
        for name, effect in build.pack.effects.items()
        if any(each.attribute == attribute for each in (*effect.modifiers, *effect.tick_modifiers))
    )
