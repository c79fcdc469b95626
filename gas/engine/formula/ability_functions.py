"""The formula functions that ask about abilities."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gas.engine.formula.changes import (
    ABILITIES_CHANGE,
)
from gas.engine.formula.scope import (
    BOOLEAN,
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
)


@function(running="actor, 'ability or tag'")
def _running(t: Translator, name: str, nodes: Nodes) -> Term:
    return Term(f"is_running({actor_and_picker(t, 'ability', nodes, ABILITIES_CHANGE)})", BOOLEAN)


@function(cooldown="actor, 'ability or tag'")
def _cooldown(t: Translator, name: str, nodes: Nodes) -> Term:
    t.impure(TIME)
    return Term(f"cooldown_of({actor_and_picker(t, 'ability', nodes, ABILITIES_CHANGE)})", NUMBER)


@function(combo="actor")
def _combo(t: Translator, name: str, nodes: Nodes) -> Term:
    return Term(f"combo_of({t.watched(t.term(nodes[0]), ABILITIES_CHANGE)})", NUMBER)
