"""Recognising commands from others: taps, holds, charges, chords and sequences."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Final

from gas.engine.actions.rules import CommandRule
from gas.engine.actors.actor import Actor
from gas.engine.core.journal import put
from gas.engine.core.rules import Code
from gas.engine.time.clocks import reading
from gas.engine.time.flicks import to_flicks

if TYPE_CHECKING:
    from gas.engine.actions.buffer import Press

REMEMBERED: Final = 64
"""How many of the latest commands a sequence is looked for in."""


def _span(seconds: Code | None, owner: Actor) -> float:
    return math.inf if seconds is None else to_flicks(seconds(owner))


def offer(press: Press) -> None:
    """A command has arrived. It ends a sequence, waits to become something else, or is stored."""
    rule, owner = press.rule, press.owner
    if not rule.becomes:
        press.store()
        return
    buffer, log = owner._buffer, owner._kernel.log
    if "sequence" in rule.becomes:
        recent = (*buffer.recent, (rule.tag, reading(owner, None)))
        for sequence in rule.becomes["sequence"]:
            if _completes(sequence, recent, owner):
                put(log, buffer, "recent", ())
                _recognise(press, sequence)
                return
        put(log, buffer, "recent", recent[-REMEMBERED:])
    for earlier in buffer.presses:
        if earlier is not press and earlier.rule is rule and not earlier.stored:
            earlier.finish("replaced")
    decide(press)


def _completes(sequence: CommandRule, recent: tuple[tuple[str, int], ...], owner: Actor) -> bool:
    """Whether the newest command ends the sequence. Strays between its steps are forgiven."""
    if recent[-1][0] != sequence.parts[-1]:
        return False
    step = _span(sequence.time, owner)
    gap = _span(sequence.last_step, owner) if sequence.last_step else step
    reached = [len(recent) - 1]
    for part in reversed(sequence.parts[:-1]):
        reached = [
            index
            for index, (tag, time) in enumerate(recent)
            if tag == part
            and any(index < later and recent[later][1] - time <= gap for later in reached)
        ]
        gap = step
    return bool(reached)


def _recognise(press: Press, rule: CommandRule) -> None:
    press.become(rule)
    press.report("recognised")
    offer(press)


def decide(press: Press) -> None:
    """Recognise a press, store it as it is, or leave it while it could still be something else."""
    if not (_decide_chords(press) or _decide_by_hold(press)):
        press.store()


def _look_again(press: Press, at: float) -> bool:
    put(press.owner._kernel.log, press, "decide_at", None if at == math.inf else int(at))
    press.reschedule()
    return True


def _decide_chords(press: Press) -> bool:
    owner = press.owner
    now = reading(owner, None)
    waiting = [each for each in owner._buffer.presses if not each.stored]
    best: tuple[CommandRule, list[Press]] | None = None
    hopes: list[tuple[CommandRule, float]] = []
    for chord in press.rule.becomes.get("chord", ()):
        spread = _span(chord.time, owner)
        near = [each for each in waiting if abs(each.pressed - press.pressed) < spread]
        down = [each for each in near if each.rule.tag in chord.parts]
        times = [press.pressed, *(each.pressed for each in down)]
        if len(down) == len(chord.parts) and max(times) - min(times) < spread:
            best = best or (chord, down)
        elif now < min(times) + spread:
            hopes.append((chord, min(times) + spread))
    ends = [end for chord, end in hopes if not best or set(chord.parts) > set(best[0].parts)]
    if ends:
        return _look_again(press, min(ends))
    if best:
        _merge(*best)
    return bool(best)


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
            put(log, last, "let_go", last.pressed)
        other.finish("replaced")
    _recognise(last, chord)


def _decide_by_hold(press: Press) -> bool:
    owner, becomes = press.owner, press.rule.becomes
    held = (reading(owner, None) if press.let_go is None else press.let_go) - press.pressed
    taps, holds, charges = (
        sorted(((_span(each.time, owner), each) for each in becomes.get(kind, ())), key=_first)
        for kind in ("tap", "hold", "charge")
    )
    fitting = [rule for time, rule in holds if time <= held]
    if press.released:
        fitting += [rule for time, rule in reversed(charges) if time <= held]
        fitting += [rule for time, rule in taps if held < time]
    if fitting:
        _recognise(press, fitting[0])
        return True
    if press.released:
        return False
    undecided_for = holds[0][0] if holds else math.inf if charges else taps[-1][0] if taps else 0
    return held < undecided_for and _look_again(press, press.pressed + undecided_for)


def _first(pair: tuple[float, CommandRule]) -> float:
    return pair[0]
