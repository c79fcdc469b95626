"""The `equip` and `unequip` tasks, and the slots that an actor starts with."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from gas.definitions import tasks
from gas.definitions.tasks import EffectEntry
from gas.engine.compiler.acting_tasks import store_outcome
from gas.engine.compiler.choices import choose, is_formula
from gas.engine.compiler.task_list import TaskWriter, writes
from gas.engine.core.helpers import helper
from gas.engine.effects.slots import NOT_LASTING
from gas.errors import GasError, Path, shown

Entries = Sequence[str | EffectEntry]

_WORD = re.compile(r"[\w.]+")


@helper
def slot_name(value: object) -> str:
    if isinstance(value, str):
        return str(value)
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    raise GasError(f"a slot is named by a tag, a name or a whole number, not {shown(value)}")


def _slot(w: TaskWriter, path: Path, written: str) -> str:
    """Code for a slot's name. Any text is a name, so `slot + 1` must not be taken for one."""
    if not any(is_formula(w, word) for word in (written, *_WORD.findall(written))):
        return repr(written)
    return w.keep(f"slot_name({w.value(path, written)})")


def _entries(w: TaskWriter, path: Path, written: Entries) -> str:
    codes = []
    for index, each in enumerate(written):
        at, entry = (*path, index), EffectEntry(effect=each) if isinstance(each, str) else each
        effect = choose(w, at, "effect", entry.effect)
        rule = w.build.rules.effects[effect.name] if effect.name else None
        if rule and rule.instant:
            w.build.conflict(at, f"{rule.name!r}{NOT_LASTING}")
        level = w.keep(w.number((*at, "level"), entry.level))
        given = effect.arguments(w, at, rule.signature if rule else None, entry.params)
        codes.append(f"Entry({effect.code}, {level}, {given})")
    return f"[{', '.join(codes)}]"


def write_starting_slots(w: TaskWriter, path: Path, slots: Mapping[str, Entries]) -> None:
    for name, written in slots.items():
        entries = _entries(w, (*path, name), written)
        w.nested((*path, name), f"equip(owner, {name!r}, {entries})")
        w.settle()


@writes(tasks.Equip)
def _equip(w: TaskWriter, path: Path, task: tasks.Equip) -> None:
    subject, slot = w.subject(path, task), _slot(w, (*path, "equip"), task.equip)
    entries = _entries(w, (*path, "effects"), task.effects)
    function = "equip_more" if task.keep else "equip"
    w.nested(path, f"outcome = {function}({subject}, {slot}, {entries})")
    store_outcome(w, path, task.into)


@writes(tasks.Unequip)
def _unequip(w: TaskWriter, path: Path, task: tasks.Unequip) -> None:
    subject, slot = w.subject(path, task), _slot(w, (*path, "unequip"), task.unequip)
    w.nested(path, f"equip({subject}, {slot}, ())")
    w.settle()
