"""Compiling the reads of stats that modifiers can change, and checking those modifiers."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gas.definitions import Modifier
from gas.engine.attributes import stats  # noqa: F401  (its helpers are called by name)
from gas.engine.attributes.stat_table import EVERYTHING, VAR, full_name, selectors
from gas.engine.compiler.build import Build
from gas.engine.formula import stat_function
from gas.engine.formula.scope import ANY, NUMBER, Term
from gas.errors import Path, shown

if TYPE_CHECKING:
    from gas.engine.compiler.writer import Writer


def modified(
    w: Writer,
    path: Path,
    stat: str,
    term: Term,
    cooldown_tag: str | None = None,
    actor: str = "source",
) -> Term:
    """A number of the definition at `path`, under the modifiers of the actor that uses it.

    If no modifier in the pack can change it, the result is `term` itself.
    """
    found = w.build.rules.stats.find(path, stat, cooldown_tag)
    if found and not term.stored:
        term = Term(f"finite({term.code})", NUMBER, stored=True)
    return stat_function.under_modifiers(w.unit, actor, found, term)


def modified_var(w: Writer, path: Path, name: str, written: float | bool | str) -> str:
    """Code for the value that a var has when the caller gives it none."""
    table = w.build.rules.stats
    with w.translating((*path, "vars", name), written) as translator:
        term = translator.value(written)
        stored = Term(translator.storable(term), term.kind, stored=True)
        found = table.find(path, VAR + name)
        if found and term.kind not in (NUMBER, ANY):
            table.not_numbers.add(((str(path[0]), str(path[1])), VAR + name))
        return stat_function.under_modifiers(w.unit, "source", found, stored).code
    return "placeholder"


def check_stat_modifier(build: Build, path: Path, modifier: Modifier) -> None:
    """Report a modifier with `of` or `stat` that can match nothing."""
    if modifier.of is None or modifier.stat is None:
        message = "a modifier needs an `attribute`, or both `of` and `stat`"
        build.conflict(path, message + _likely_meant(build, modifier))
    elif not isinstance(modifier.stat, str):
        build.report((*path, "stat"), f"expected the name of a stat, got {shown(modifier.stat)}")
    elif not selectors(modifier):
        build.report((*path, "of"), "expected a name, a tag, a list of these, or a tag query")
    elif _names_exist(build, (*path, "of"), modifier):
        # Whether a var holds a number is known once every definition has been compiled.
        build.last.append(lambda: _check_reach(build, path, modifier))
    if modifier.for_ is not None:
        build.conflict((*path, "for"), "`for` goes with `attribute`; put these tags in `of`")


def _likely_meant(build: Build, modifier: Modifier) -> str:
    if modifier.of is not None or not isinstance(modifier.stat, str):
        return ""
    if modifier.stat in build.catalog.attributes:
        return f'; write `attribute = "{modifier.stat}"`'
    return f'; `of = "{EVERYTHING}"` picks every ability and effect'


def _names_exist(build: Build, path: Path, modifier: Modifier) -> bool:
    pack, catalog, exist = build.pack, build.catalog, True
    broken = {*catalog.broken.get("abilities", ()), *catalog.broken.get("effects", ())}
    for index, selector in enumerate(selectors(modifier)):
        at = path if selector is modifier.of else (*path, index)
        if not isinstance(selector, str):
            build.query(at, selector, "")
            exist &= all(tag in catalog.tags for tag in selector.tags())
        elif selector in catalog.tags:
            build.tag(at, selector)
        elif selector != EVERYTHING and not build.rules.stats.named(selector):
            exist = False
            if selector not in broken:
                known = [*pack.abilities, *pack.effects, *catalog.tags.lineage]
                build.report(at, catalog.unknown("ability, effect or tag", selector, known))
    return exist and not broken


def _check_reach(build: Build, path: Path, modifier: Modifier) -> None:
    table, stat = build.rules.stats, str(modifier.stat)
    reaches = [table.reach(selector) for selector in selectors(modifier)]
    matched = (each for reach in reaches for each in reach.get(full_name(stat), ()))
    if any((each.owner, each.name) not in table.not_numbers for each in matched):
        return
    of = ", ".join(map(str, selectors(modifier)))
    known = list(dict.fromkeys(each[0].short_name for reach in reaches for each in reach.values()))
    if not known:
        build.conflict((*path, "of"), f"no ability, effect or cooldown matches {of}")
        return
    if any(full_name(stat) in reach for reach in reaches):
        message = f"the var {stat!r} of {of} is not a number, so it cannot be modified"
    elif stat in ("cooldown", "charges") and VAR + stat not in known:
        message = f"{of} has no cooldown of its own; for a shared one, put its tag in `of`"
    elif stat == "cost" and (costs := [each for each in known if each.startswith("cost.")]):
        message = f"say which cost: {' or '.join(map(repr, costs[:12]))}"
    else:
        message = build.catalog.unknown("stat", stat, known, f"{of} has {', '.join(known[:12])}")
    build.conflict((*path, "stat"), message)
