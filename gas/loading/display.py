"""The `display` tables of a pack: finding them, checking them and compiling their tooltips."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping

import attrs

from gas import limits
from gas.definitions import Attribute, GameplayAbility, GameplayEffect, Pack
from gas.definitions.keys import Definition, Display
from gas.engine.compiler.standalone import CompiledFormula, FormulaCompiler
from gas.engine.formula.scope import ACTOR, ANY, NUMBER, FormulaError
from gas.errors import Path, shown
from gas.loading.sources import Sources
from gas.loading.templates import Field, Template, parse_template

_FIRST = ("abilities", "effects", "actors", "attribute_sets")  # where a bare name is looked for
_NAMES = {"owner": ACTOR, "source": ACTOR, "target": ACTOR, "level": NUMBER}


def displays(pack: Pack) -> Iterator[tuple[Path, Display]]:
    """The place and `display` of each definition and attribute, even if that is empty."""
    for section in dict.fromkeys([*_FIRST, *attrs.fields_dict(Pack)]):
        for name, entry in getattr(pack, section).items():
            if isinstance(entry, Definition):
                yield (section, name), entry.display
            elif section == "attribute_sets":
                for key, each in entry.attributes.items():
                    yield (section, name, key), each.display if isinstance(each, Attribute) else {}


def displays_by_name(pack: Pack) -> dict[str, Display]:
    """Each under its name, and under `section.name`. An empty one gives way to a namesake."""
    found: dict[str, Display] = {}
    for path, display in displays(pack):
        section = "attributes" if path[0] == "attribute_sets" else path[0]
        for name in (str(path[-1]), f"{section}.{path[-1]}"):
            found[name] = found.get(name) or display
    return found


def compile_tooltips(
    pack: Pack, compiler: FormulaCompiler, sources: Sources
) -> dict[Path, Template]:
    """Check all display data, and compile the `text` of each ability and effect."""
    templates: dict[Path, Template] = {}
    fields = 0
    for place, display in displays(pack):
        if not display or sources.is_full:
            continue
        for path, value in _not_plain((*place, "display"), display):
            message = "expected text, a finite number, a boolean, a list or a table"
            sources.report(path, f"{message}, got {shown(value)}")
        if place[0] not in ("abilities", "effects") or "text" not in display:
            continue
        path, text = (*place, "display", "text"), display["text"]
        try:
            if not isinstance(text, str):
                raise ValueError(f"expected text, got {shown(text)}; put it in quotes")
            pieces = parse_template(text)
        except ValueError as error:
            sources.report(path, str(error))
            continue
        own = [piece for piece in pieces if isinstance(piece, Field)]
        if (fields := fields + len(own)) > limits.TOOLTIP_FIELDS:
            sources.report(path, f"a pack's tooltips may have {limits.TOOLTIP_FIELDS:,} fields")
            break
        names = _names(getattr(pack, str(place[0]))[place[1]])
        templates[place] = Template(text, pieces, _compiled(own, names, path, compiler, sources))
    return templates


def _not_plain(path: Path, value: object) -> Iterator[tuple[Path, object]]:
    """Replays and servers pass display data on as JSON, which has no dates or Python objects."""
    if isinstance(value, Mapping | list):
        for key, item in value.items() if isinstance(value, Mapping) else enumerate(value):
            yield from _not_plain((*path, key), item)
    elif not (isinstance(value, str | int) or isinstance(value, float) and math.isfinite(value)):
        yield path, value


def _names(definition: GameplayAbility | GameplayEffect) -> dict[str, str]:
    extra = {"stacks": NUMBER} if isinstance(definition, GameplayEffect) else {}
    return _NAMES | extra | dict.fromkeys([*definition.params, *definition.vars], ANY)


def _compiled(
    fields: list[Field],
    names: dict[str, str],
    path: Path,
    compiler: FormulaCompiler,
    sources: Sources,
) -> dict[str, CompiledFormula]:
    formulas: dict[str, CompiledFormula] = {}
    for field in dict.fromkeys(fields):
        try:
            wanted = NUMBER if field.format else ANY
            formulas[field.formula] = compiler.compile(field.formula, names, wanted, path=path)
            if formulas[field.formula].kind == ACTOR:
                raise FormulaError(f"{shown(field.formula)} is an actor, which has no text to show")
        except FormulaError as error:
            if error.args:  # Otherwise it follows from a mistake that is reported elsewhere.
                sources.report(path, str(error), between_keys=True)
    return formulas
