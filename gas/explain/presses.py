"""Explaining a press: its outcome, and the windows and presses around it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from attrs import frozen

from gas.engine.actions.press import Press
from gas.engine.actions.records import CommandChange, MontageChange
from gas.engine.actors.actor import Actor
from gas.engine.core.results import Reason
from gas.engine.listeners.records import AbilityChange, ActorRecord, Record
from gas.engine.tooling import kernel_of, kind_of
from gas.errors import GasError
from gas.explain.events import TRACE_FIRST
from gas.explain.records import happening, press_state
from gas.explain.wording import Explanation, Wording, columns


@frozen(repr=False)
class PressExplanation(Explanation):
    """What became of a press. If it was traced, `records` are those of the actions around it."""

    actor: Actor
    command: str
    id: int
    outcome: str | None  # None while it waits
    reasons: tuple[Reason, ...]
    records: tuple[Record, ...]

    def lines(self, say: Wording) -> Iterator[str]:
        state = press_state(self.outcome or "refused", self.reasons, say)
        yield f"{self.command} of {say(self.actor)} {state}"
        times = say.times(each.time for each in self.records)
        rows = [
            (">" if _is_press(each, self.id) else " ", time, happening(each, say))
            for each, time in zip(self.records, times, strict=True)
        ]
        yield from columns(rows)


def _is_press(record: Record, press_id: int) -> bool:
    return isinstance(record, CommandChange) and record.id == press_id


def action_records(records: Iterable[Record]) -> Iterator[ActorRecord]:
    """Those about presses, actions and windows."""
    for each in records:
        if isinstance(each, CommandChange | MontageChange):
            yield each
        elif isinstance(each, AbilityChange) and each.kind in ("activated", "ended"):
            moveset = kind_of(each.actor).moveset
            if moveset and any(rule.name == each.ability for rule in moveset.actions):
                yield each


def _traced(actor: Actor) -> list[Record]:
    """What the longest trace says of an actor's actions."""
    trace: Sequence[Record] = max(kernel_of(actor).dispatcher.traces, key=len, default=())
    return [*action_records(each for each in trace if each.actor is actor)]


def _around(records: list[Record], press_id: int) -> tuple[Record, ...]:
    """From the start of the action that the press met. A lost press is followed to its end."""
    own = [at for at, each in enumerate(records) if _is_press(each, press_id)]
    if not own:
        return ()
    first, last = own[0], own[-1]
    started = getattr(records[last], "outcome", None) == "started"
    begun: dict[int | None, int] = {}
    spans = []
    for at, record in enumerate(records):
        if isinstance(record, AbilityChange) and record.kind == "activated":
            begun[record.id] = at
        elif isinstance(record, AbilityChange):
            spans.append((begun.pop(record.id, 0), at))
    spans += [(at, len(records)) for at in begun.values()]
    start = min([first, *(begin for begin, end in spans if begin < first < end)])
    stop = max([last, *(end for begin, end in spans if begin < last < end and not started)])
    return tuple(records[start : stop + 1])


def explain_press(
    subject: Press | CommandChange, among: list[Record] | None = None
) -> PressExplanation:
    """`among` are the actor's `action_records`, if they are not to come from a trace."""
    actor = subject.owner if isinstance(subject, Press) else subject.actor
    records = _around(_traced(actor) if among is None else among, subject.id)
    if isinstance(subject, Press):
        command = subject.rule.tag
    else:
        own = [each for each in records if isinstance(each, CommandChange)]
        subject = next((each for each in reversed(own) if each.id == subject.id), subject)
        command = subject.command
    return PressExplanation(actor, command, subject.id, subject.outcome, subject.reasons, records)


def latest_press(actor: Actor, name: str) -> CommandChange:
    """The newest traced press of a command, or of one below it."""
    registry = kernel_of(actor).rules.tags
    tag = registry.canonical(name)
    presses = [
        each
        for each in _traced(actor)
        if isinstance(each, CommandChange) and tag in registry.lineage.get(each.command, ())
    ]
    if not presses:
        raise GasError(f"no press of {tag} by {actor} has been traced; {TRACE_FIRST}")
    return max(presses, key=lambda each: each.id)
