"""The formula functions that ask about effects."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gas.engine.formula.changes import (
    EFFECTS_CHANGE,
)
from gas.engine.formula.scope import (
    ACTOR,
    LIST,
    NUMBER,
    TIME,
    Term,
)

if TYPE_CHECKING:
    from gas.engine.formula.translate import Translator
from gas.engine.formula.functions import (
    Nodes,
    actor_and_picker,
    function,
    quoted_text,
)


@function(stacks="actor, 'effect or tag', [source]", count="actor, 'effect or tag', [source]")
@function(remaining="actor, 'effect or tag', [source]", effects="actor, 'effect or tag', [source]")
def _effects(t: Translator, name: str, nodes: Nodes) -> Term:
    if name == "remaining":
        t.impure(TIME)
    source = "".join(f", {t.code(node, ACTOR)}" for node in nodes[2:])
    kind = LIST if name == "effects" else NUMBER
    return Term(f"{name}_of({actor_and_picker(t, 'effect', nodes, EFFECTS_CHANGE)}{source})", kind)


@function(sources="actor, 'effect or tag'")
def _sources(t: Translator, name: str, nodes: Nodes) -> Term:
    return Term(f"sources_of({actor_and_picker(t, 'effect', nodes, EFFECTS_CHANGE)})", LIST)


@function(var="actor, 'effect or tag', 'name', [source]")
def _var(t: Translator, name: str, nodes: Nodes) -> Term:
    var = t.vocabulary.effect_var(quoted_text(nodes[2], "the var"))
    source = "".join(f", {t.code(node, ACTOR)}" for node in nodes[3:])
    return Term(
        f"var_of({actor_and_picker(t, 'effect', nodes, EFFECTS_CHANGE)}, {var!r}{source})", NUMBER
    )
