"""Adding and removing the attribute sets of a living actor."""

from __future__ import annotations

from collections.abc import Mapping

from gas.engine.actors.actor import Actor
from gas.engine.actors.lifecycle import stop_watching_formulas, watch_formulas
from gas.engine.actors.rules import ActorRule
from gas.engine.attributes.bounds import fix_initials, follow_initials
from gas.engine.attributes.rules import Initials, Layout
from gas.engine.core.helpers import helper
from gas.engine.core.instance import ACTIVE, notify
from gas.engine.core.journal import ABSENT, drop_item, put, put_entry, put_item
from gas.engine.core.operations import Arg, operation
from gas.engine.formula.changes import LAYOUT_CHANGE


def kind_with(kind: ActorRule, changes: Mapping[str, bool]) -> ActorRule:
    """A kind of actor with some sets added (True) or removed (False)."""
    sets = {name for name in {*kind.sets, *changes} if changes.get(name, True)}
    return kind if sets == kind.sets or not kind.with_sets else kind.with_sets(frozenset(sets))


@helper
@operation("change_sets", actor=Arg.LIVING, name=Arg.TEXT, adding=Arg.FLAG)
def change_sets(actor: Actor, name: str, adding: bool) -> bool:
    """Add or remove an attribute set. Returns whether that was a change."""
    actor._kernel.rules.attribute_sets.named(name)
    if not actor._alive or (name in actor._kind.sets) == adding:
        return False
    kernel, old = actor._kernel, actor._kind.layout
    defined = kernel.rules.actors[actor._kind.name]
    is_own = name in defined.sets
    put_entry(kernel.log, actor, "_set_changes", name, ABSENT if is_own == adding else adding)
    put(kernel.log, actor, "_kind", kind_with(defined, actor._set_changes))
    new = actor._kind.layout
    gained = [each for each in new.attributes if each not in old.attributes]
    lost = [each for each in old.attributes if each not in new.attributes]
    for attribute in lost:
        drop_item(kernel.log, actor._values, attribute)
        kernel.unsettled.pop((actor, attribute), None)
    initials = _move_cells(actor, old, defined.own(actor) if is_own and gained else {})
    stop_watching_formulas(actor)
    if new.watched:
        watch_formulas(actor)
    follow_initials(actor, initials)
    _place_waiting_modifiers(actor, gained)
    fix_initials(actor, initials)
    for reader in new.watching:
        reader.refresh(actor, actor)
    for key in (LAYOUT_CHANGE, *gained, *lost):
        notify(actor, key)
    for observer in kernel.observers:
        observer.sets_changed(actor)
    return True


def _move_cells(actor: Actor, old: Layout, own: dict[str, float]) -> Initials:
    """Lay the cells out anew, keeping all that the two layouts share and filling in the rest."""
    log, new, before = actor._kernel.log, actor._kind.layout, actor._cells
    cells, values = new.cells.copy(), dict(actor._values)
    put(log, actor, "_cells", cells)
    for key in old.channels.keys() & new.channels.keys():
        cells[new.channels[key][0]] = before[old.channels[key][0]]
    kept = {name: before[old.attributes[name].slot] for name in values}
    for name in new.values:
        put_item(log, actor._values, name, values.get(name, 0.0))
    initials = new.fill(actor, own | kept)
    # Filling worked these out too, but any change in them must take the path that tells watchers.
    for name, value in values.items():
        actor._values[name] = value
        cells[new.attributes[name].slot] = kept[name]
        if (slot := new.attributes[name].maximum_slot) is not None:
            cells[slot] = before[old.attributes[name].maximum_slot or 0]
    return {name: each for name, each in initials.items() if name not in kept}


def _place_waiting_modifiers(actor: Actor, gained: list[str]) -> None:
    for effect in actor._effects:
        rule = effect.rule
        waiting = any(key.partition(".")[0] in gained for key, _ in rule.channels)
        if waiting and effect.state == ACTIVE and rule.place:
            rule.place(effect)
