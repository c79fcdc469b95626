"""Recognising sequences among the latest commands."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, Final

from gas.engine.actions.moments import Moment, moment, present, span
from gas.engine.actions.rules import CommandRule, Rivals
from gas.engine.actors.actor import Actor
from gas.engine.core.journal import put

if TYPE_CHECKING:
    from gas.engine.actions.buffer import Buffer

REMEMBERED: Final = 64
"""How many of the latest commands a sequence is looked for in."""

Step = tuple[str, Moment]


def remember(buffer: Buffer, tag: str) -> None:
    log, (own, world) = buffer.owner._kernel.log, present(buffer.owner)
    put(log, buffer, "recent", (*buffer.recent[1 - REMEMBERED :], (tag, own)))
    put(log, buffer, "recent_world", (*buffer.recent_world[1 - REMEMBERED :], world))


def keep_only(buffer: Buffer, steps: Sequence[Step]) -> None:
    log = buffer.owner._kernel.log
    put(log, buffer, "recent", tuple([(tag, own) for tag, (own, _) in steps]))
    put(log, buffer, "recent_world", tuple([world for _, (_, world) in steps]))


def remembered(buffer: Buffer) -> list[Step]:
    recent, worlds = buffer.recent, buffer.recent_world
    pairs = zip_longest(reversed(recent), worlds[: -len(recent) - 1 : -1])
    return [(tag, moment(buffer.owner, own, world)) for (tag, own), world in pairs][::-1]


def ended_by(buffer: Buffer, rule: CommandRule) -> CommandRule | None:
    """The best sequence that the latest press of this command has completed."""
    if not rule.ends:
        return None
    steps = remembered(buffer)
    while steps and steps[-1][0] != rule.tag:
        steps.pop()
    return next((each for each in rule.ends if _completes(each, steps, buffer.owner)), None)


def better_endings(buffer: Buffer, rule: CommandRule, sequence: CommandRule) -> Rivals:
    """What a command could still become that would end a sequence of no less priority."""
    rivals: Rivals = {}
    for kind, listed in rule.becomes.items():
        for rival in listed if kind != "sequence" else ():
            better = [each for each in rival.ends if each.priority >= sequence.priority]
            steps = [*remembered(buffer), (rival.tag, present(buffer.owner))] if better else []
            if any(_completes(each, steps, buffer.owner) for each in better):
                rivals.setdefault(kind, []).append(rival)
    return rivals


def _completes(sequence: CommandRule, steps: Sequence[Step], owner: Actor) -> bool:
    """Whether the last of the steps ends the sequence. Strays between its steps are forgiven."""
    if not steps:
        return False
    clock, usual_gap = sequence.timed_by, span(sequence.time, owner)
    gap = span(sequence.last_step, owner) if sequence.last_step else usual_gap
    reached = {len(steps) - 1}
    for accepted in reversed(sequence.steps[:-1]):
        earlier, following = set(), 0
        for index in range(max(reached), -1, -1):
            tag, time = steps[index]
            if following and tag in accepted and steps[following][1][clock] - time[clock] <= gap:
                earlier.add(index)
            following = index if index in reached else following
        if not earlier:
            return False
        reached, gap = earlier, usual_gap
    return True
