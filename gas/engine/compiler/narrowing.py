"""The `only` of a modifier, which picks among the abilities and effects in its `of`."""

from __future__ import annotations

from gas.definitions import Modifier
from gas.engine.compiler.choices import is_formula
from gas.engine.compiler.writer import Writer
from gas.engine.formula.scope import TAG
from gas.errors import GasError, Path, shown


def narrowing(w: Writer, path: Path, modifier: Modifier) -> str:
    """Code for the last item of a modifier's share: the name that its `only` gives, if any."""
    written, table = modifier.only, w.build.rules.stats
    if written is None:
        return ""
    if not isinstance(written, str):
        w.build.report((*path, "only"), f"expected a name or a formula, got {shown(written)}")
        return ""
    if is_formula(w, written):  # A param called `skill` wins over a tag called `Skill`.
        return f"narrowed_to(kernel, {w.formula((*path, 'only'), written, TAG).code})"
    try:
        name = table.spelling(written)
    except GasError as error:
        w.build.report((*path, "only"), str(error))
        return ""
    if not table.calls_any(name, modifier):
        w.build.conflict((*path, "only"), f"`of` picks no {name} with the stat {modifier.stat!r}")
    return repr(name)
