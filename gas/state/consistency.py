"""Checking what no shape can: that the parts of freshly decoded state agree with one another."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from typing import Any

from attrs import fields

from gas.engine.abilities.activation import Run
from gas.engine.abilities.branches import Branch, Join
from gas.engine.abilities.custom_tasks import TaskWait
from gas.engine.abilities.grants import Standby
from gas.engine.actions.buffer import Buffer
from gas.engine.actions.playback import Playback
from gas.engine.actions.rules import MontageRule
from gas.engine.actors.actor import Actor
from gas.engine.attributes.channels import FormulaWatcher
from gas.engine.effects.active_effect import ActiveEffect
from gas.engine.time.clock_rates import ratio
from gas.state.declarations import per_class
from gas.state.shapes import damaged, require


def has_hook(montage: MontageRule, index: int, reason: str | None) -> bool:
    """Whether the montage has the hook that a row of a playback's `owed` stands for."""
    if index >= len(montage.windows):
        return False
    window = montage.windows[index]
    return bool(window.on_open if reason is None else window.on_close)


def check_actor(actor: Actor) -> None:
    for key, cooldown in actor._cooldowns.items():
        if cooldown.rule.key != key:
            raise damaged(f"{actor} has a cooldown under another's name")
    for name, standby in actor._standby.items():
        if standby.rule.name != name:
            raise damaged(f"{actor} stands by for an ability under another's name")
    if not all(actor._abilities.values()):
        raise damaged(f"{actor} has an ability with no level")
    for earlier, later in pairwise(actor._effects):
        if earlier.age > later.age or earlier.id > later.id:
            raise damaged(f"the effects of {actor} are out of order")


def check_params(holder: ActiveEffect | Run) -> None:
    for name in holder.rule.signature.required:
        require(name in holder.vars, f"{holder.rule.name} has no value for its param {name!r}")


def _check_effect(effect: ActiveEffect) -> None:
    if effect.rule.instant or (effect.ends is not None and effect.duration is None):
        raise damaged(f"the times of {effect.rule.name} do not fit its definition")


def _check_branch(branch: Branch) -> None:
    parent, run = branch.parent, branch.run
    if not (isinstance(parent.pause, Join) if parent else branch is run.branches[0]):
        raise damaged(f"a branch of {run.rule.name} has no parent")


def _check_task(pause: TaskWait) -> None:
    assert pause.rule.task
    known = {field.alias for field in fields(type(pause.rule.task))}
    require(pause.arguments.keys() <= known, f"a task of {pause.branch.run} has unknown keys")


def _check_playback(playback: Playback) -> None:
    montage = playback.montage
    opened = [each.rule.index for each in playback.windows]
    to_open = [index for index, reason in playback.owed if reason is None]
    require(
        len(playback.frames or ()) == len(montage.frames)
        and (not playback.queued or playback.queued[0] in montage.sections)
        and all(has_hook(montage, *each) for each in playback.owed)
        and len(set(opened)) == len(opened)
        and len(set(to_open) & set(opened)) == len(to_open),
        f"what {playback.owner} is playing does not fit the montage {montage.name}",
    )
    ratio(playback.rate * playback.section.rate)


def _check_standby(standby: Standby) -> None:
    if standby.rule.name not in standby.owner._abilities:
        raise damaged(f"{standby.owner} stands by for {standby.rule.name} without a grant")


def _check_buffer(buffer: Buffer) -> None:
    if not buffer.owner._kind.moveset:
        raise damaged(f"{buffer.owner} has an action buffer but no moveset")


def _check_watcher(watcher: FormulaWatcher) -> None:
    if not watcher.owner._kind.layout.watched:
        raise damaged(f"{watcher.owner} watches formulas that it does not have")


_CHECKS: dict[type, Callable[[Any], None]] = {
    ActiveEffect: _check_effect,
    Branch: _check_branch,
    TaskWait: _check_task,
    Playback: _check_playback,
    Standby: _check_standby,
    Buffer: _check_buffer,
    FormulaWatcher: _check_watcher,
}


@per_class
def check_for(cls: type) -> Callable[[object], None] | None:
    return next((_CHECKS[each] for each in cls.__mro__ if each in _CHECKS), None)
