"""Recognising commands from others: taps, holds, charges, chords and sequences."""

from __future__ import annotations

import math
from collections.abc import Iterable
from operator import itemgetter
from typing import TYPE_CHECKING, Final

from gas.engine.actions import sequences
from gas.engine.actions.moments import OWN_TIME, WORLD_TIME, present, span
from gas.engine.actions.rules import CommandRule, Recognition, Rivals
from gas.engine.core.journal import put

if TYPE_CHECKING:
    from gas.engine.actions.press import Press

_BY_HOLD: Final[tuple[Recognition, ...]] = ("tap", "hold", "charge")

Deadline = tuple[int, float]
"""`OWN_TIME` or `WORLD_TIME`, and a reading of that clock."""


def offer(press: Press) -> None:
    """A command has arrived. It ends a sequence, waits to become something else, or is stored."""
    rule, buffer = press.rule, press.buffer
    if not rule.becomes:
        press.store()
        return
    if "sequence" in rule.becomes:
        sequences.remember(buffer, rule.tag)
        sequence = sequences.ended_by(buffer, rule)
        if sequence and not sequences.better_endings(buffer, rule, sequence):
            _recognise(press, sequence)
            return
    for earlier in buffer.presses:
        if earlier is not press and earlier.rule is rule and not earlier.stored:
            earlier.finish("replaced")
    decide(press)


def decide(press: Press, may_move_on: bool = True) -> None:
    """Recognise a press, store it as it is, or leave it while it could still be something else."""
    rule, buffer = press.rule, press.buffer
    sequence = sequences.ended_by(buffer, rule)
    rivals = sequences.better_endings(buffer, rule, sequence) if sequence else rule.becomes
    if _decide_chords(press, rivals) or _decide_by_hold(press, rivals, may_move_on):
        return
    _recognise(press, sequence) if sequence else press.store()


def _recognise(press: Press, rule: CommandRule) -> None:
    if rule.kind == "sequence":
        sequences.keep_only(press.buffer, ())
    press.become(rule)
    press.report("recognised")
    offer(press)


def _look_again(press: Press, deadlines: Iterable[Deadline]) -> bool:
    """Leave a press undecided until the first of these, or until its button comes up."""
    log, times = press.owner._kernel.log, list(deadlines)
    for clock, field in (OWN_TIME, "decide_at"), (WORLD_TIME, "decide_at_world"):
        soonest = min((time for each, time in times if each == clock), default=math.inf)
        put(log, press, field, None if soonest == math.inf else int(soonest))
    press.reschedule()
    return True


def _decide_chords(press: Press, rivals: Rivals) -> bool:
    if "chord" not in rivals:
        return False
    now, waiting = present(press.owner), [each for each in press.buffer.presses if not each.stored]
    best: tuple[CommandRule, list[Press]] | None = None
    hopes: list[tuple[CommandRule, Deadline]] = []
    for chord in rivals["chord"]:
        clock, spread = chord.timed_by, span(chord.time, press.owner)
        near = [it for it in waiting if abs(it.down_at[clock] - press.down_at[clock]) < spread]
        by_step = {step: it for it in (*near, press) for step in chord.steps if it.rule.tag in step}
        times = [each.down_at[clock] for each in by_step.values()]
        if len(by_step) == len(chord.steps) and max(times) - min(times) < spread:
            best = best or (chord, [each for each in near if each in by_step.values()])
        elif now[clock] < min(times) + spread:
            hopes.append((chord, (clock, min(times) + spread)))
    if ends := [end for chord, end in hopes if not best or _contains(chord, best[1])]:
        return _look_again(press, ends)
    if best:
        _merge(*best)
    return bool(best)


def _contains(chord: CommandRule, presses: list[Press]) -> bool:
    return len(chord.steps) > len(presses) and all(it.rule.tag in chord.parts for it in presses)


def _merge(chord: CommandRule, presses: list[Press]) -> None:
    """The newest press of a chord stands for all of it."""
    *others, last = presses
    log = last.owner._kernel.log
    put(log, last, "buttons", tuple(button for each in presses for button in each.buttons))
    put(log, last, "params", {key: value for each in presses for key, value in each.params.items()})
    for other in others:
        if last.target is last.owner:
            put(log, last, "target", other.target)
        if other.released and not last.released:
            last.let_go_at(last.down_at)
        other.finish("replaced")
    _recognise(last, chord)


def _decide_by_hold(press: Press, rivals: Rivals, may_move_on: bool) -> bool:
    taps, holds, charges = (_by_time(press, rivals.get(kind, ())) for kind in _BY_HOLD)
    fitting = [rule for time, rule in holds if time <= press.flicks_held(rule)]
    quick = [(time, rule) for time, rule in taps if press.flicks_held(rule) < time]
    if up_at := press.up_at:
        # The stick may be moving to another direction of the same charge, at this same instant.
        shared = any(len(rule.parts) > 1 for _, rule in charges)
        if shared and may_move_on and up_at[WORLD_TIME] == press.owner._kernel.now:
            return _look_again(press, [(WORLD_TIME, up_at[WORLD_TIME] + 1)])
        fitting += _full_charges(press, charges)
        fitting += [rule for _, rule in quick]
    if fitting:
        if started := press.charged_since.get(fitting[0].tag):
            press.pressed_at(started)
        _recognise(press, fitting[0])
        return True
    if up_at or not (holds or charges or quick):
        return False
    awaited = holds or ([] if charges else quick[-1:])
    return _look_again(press, [(it.timed_by, press.down_at[it.timed_by] + t) for t, it in awaited])


def _by_time(press: Press, rules: Iterable[CommandRule]) -> list[tuple[float, CommandRule]]:
    return sorted(((span(each.time, press.owner), each) for each in rules), key=itemgetter(0))


def _full_charges(press: Press, charges: list[tuple[float, CommandRule]]) -> list[CommandRule]:
    """The charges that this release completes, longest first."""
    full = [
        rule
        for time, rule in reversed(charges)
        if time <= press.flicks_held(rule) and not _others_charging(press, rule)
    ]
    # Down-back completes both the back charge and the down charge, and a sequence may use either.
    for rule in full[1:]:
        if rule.steps != full[0].steps and "sequence" in rule.becomes:
            sequences.remember(press.buffer, rule.tag)
    return full


def _others_charging(press: Press, charge: CommandRule) -> list[Press]:
    return [
        each
        for each in press.buffer.presses
        if not each.stored and each.rule is not press.rule and each.rule.tag in charge.parts
    ]


def carry_charges(press: Press) -> None:
    """A new press takes over the charges that another of their commands has been holding."""
    carried = {
        charge.tag: min(each.charged_since.get(charge.tag, each.down_at) for each in others)
        for charge in press.rule.becomes.get("charge", ())
        if (others := _others_charging(press, charge))
    }
    if carried:
        put(press.owner._kernel.log, press, "charged_since", carried)
    for earlier in press.buffer.presses:
        if earlier.state and not earlier.stored and earlier.released and earlier.decide_at_world:
            decide(earlier, may_move_on=False)


def resume_holding(press: Press) -> None:
    """A button that was already down now stands for this command. It is no step of a sequence."""
    if not _decide_by_hold(press, press.rule.becomes, True):
        press.store()
