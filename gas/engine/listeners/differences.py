"""What listeners must still be told, when what they heard was undone and played again.

Records are of three sorts. A *value*, such as an attribute, needs only its net change. A *span*,
such as an effect, opens and closes, and a listener must end up right about which are open. A
*moment*, such as a cue, cannot be taken back, and must only not be repeated.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Final, TypeVar

from gas.engine.actions.records import MontageChange
from gas.engine.actors.actor import Actor
from gas.engine.core.instance import INHIBITED
from gas.engine.listeners.records import (
    AbilityChange,
    ActorChange,
    AttributeChange,
    ClockChange,
    CooldownChange,
    EffectChange,
    GameplayCue,
    Record,
    TagChange,
    altered,
)

T = TypeVar("T")
Value = AttributeChange | TagChange | ClockChange
Span = EffectChange | AbilityChange | CooldownChange | MontageChange | ActorChange
SpanKey = tuple[object, ...]  # the class of its records, its actor, its name and its id
Spans = dict[SpanKey, list[Span]]

UNDONE: Final = "undone"
"""The reason for the end of something that turned out never to have begun."""

# The kinds of record that open a span, and for each the kind that closes it.
_CLOSING: Final = {
    **{"applied": "ended", "activated": "ended", "granted": "revoked"},
    **{"opened": "closed", "spawned": "despawned", "started": "ready"},
}


def differences(
    told: Sequence[Record], real: Sequence[Record], now: float
) -> tuple[list[Record], list[Record]]:
    """The records to tell now, and the moments that were told but have not happened.

    The world must be as `real` left it. Lasting cues that still stand are left to follow its state.
    """
    before, after = _Sorted(told), _Sorted(real)
    fresh, false = unmatched(after.moments, before.moments)
    fresh += _brief_cues(before.lasting, after.lasting)
    news = {id(record): record for record in fresh}  # by the real record whose place each takes
    first: list[Record] = []
    last: list[Record] = []
    _drop_repeated_spans(before.spans, after.spans)
    for key in before.spans | after.spans:
        happened = after.spans.get(key, [])
        for record in _span_news(before.spans.get(key, []), happened, now):
            if any(record is each for each in happened):
                news[id(record)] = record
            else:
                (first if _closes(record) else last).append(record)
    for key in before.values | after.values:
        changes = after.values.get(key, [])
        if net := _net_change(before.values.get(key, []), changes, now):
            if changes:
                news[id(changes[-1])] = net
            else:
                last.append(net)
    for actor in before.rates | after.rates:
        rate = 1.0 if actor._clock is None else actor._clock.ticks / actor._clock.per
        if actor._alive and before.rates.get(actor) != rate:
            last.append(ActorChange(now, actor, "clock", rate))
    first.reverse()  # What began last ends first.
    return [*first, *(news[id(each)] for each in real if id(each) in news), *last], false


class _Sorted:
    """Records by their sort, and by what they are about."""

    def __init__(self, records: Sequence[Record]) -> None:
        self.values: dict[tuple[object, ...], list[Value]] = {}
        self.spans: Spans = {}
        self.rates: dict[Actor, float] = {}
        self.lasting: list[GameplayCue] = []
        self.moments: list[Record] = []
        for record in records:
            if isinstance(record, AttributeChange | TagChange | ClockChange):
                name = record.clock if isinstance(record, ClockChange) else record.subject()
                self.values.setdefault((type(record), record.actor, name), []).append(record)
            elif isinstance(record, ActorChange) and record.kind == "clock":
                self.rates[record.actor] = record.rate
            elif span := _span_of(record):
                change, about, number = span
                self.spans.setdefault((type(change), change.actor, about, number), []).append(
                    change
                )
            elif isinstance(record, GameplayCue) and record.phase not in ("burst", "tick"):
                self.lasting.append(record)
            else:
                self.moments.append(record)


def _span_of(record: Record) -> tuple[Span, object, int | None] | None:
    """If the record is about a span: the record, with that span's name and id."""
    match record:
        case EffectChange() if record.id is not None and record.kind != "ticked":
            return record, record.effect, record.id
        case AbilityChange():
            return record, record.ability, record.id
        case MontageChange(kind="opened" | "closed"):
            return record, (record.montage, record.name), record.id
        case CooldownChange():
            return record, record.name, None
        case ActorChange():
            return record, "", None
    return None


# Moments


def unmatched(real: list[Record], told: list[Record]) -> tuple[list[Record], list[Record]]:
    """Pair off the records that are about the same thing. Returns the rest of each list."""
    for key in (_exactly, _at_any_time, _of_any_size):
        real, told = _pair_off(real, told, key)
    return real, told


def _exactly(record: Record) -> Hashable:
    return record._likeness()


def _at_any_time(record: Record) -> Hashable:
    return record._likeness("time", "id", "instance", "remaining")


def _of_any_size(record: Record) -> Hashable:
    cue = isinstance(record, GameplayCue)
    return record._likeness("magnitude", "params", "tags") if cue else id(record)


def _brief_cues(told: list[GameplayCue], real: list[GameplayCue]) -> list[GameplayCue]:
    """The records of lasting cues that have both started and stopped, and were never started."""
    phases = {cue.instance: cue.phase for cue in real}
    starts = [[cue for cue in cues if cue.phase == "start"] for cues in (real, told)]
    starts[0].sort(key=lambda cue: phases[cue.instance] == "stop")  # Standing ones pair first.
    new = _pair_off(starts[0], starts[1], lambda cue: (cue.actor.id, cue.tag))[0]
    brief = {cue.instance for cue in new if phases[cue.instance] == "stop"}
    return [cue for cue in real if cue.instance in brief]


def _pair_off(
    ones: list[T], others: list[T], key: Callable[[T], Hashable]
) -> tuple[list[T], list[T]]:
    if not ones or not others:
        return ones, others
    own_keys, other_keys = [*map(key, ones)], [*map(key, others)]
    return _without(ones, own_keys, other_keys), _without(others, other_keys, own_keys)


def _without(items: list[T], keys: list[Hashable], taken: list[Hashable]) -> list[T]:
    counts, rest = Counter(taken), []
    for item, key in zip(items, keys, strict=True):
        counts[key] -= 1
        if counts[key] < 0:
            rest.append(item)
    return rest


# Values


def _net_change(told: list[Value], real: list[Value], now: float) -> Value | None:
    believed = told[-1].new if told else real[0].old
    if real:
        return altered(real[-1], old=believed) if believed != real[-1].new else None
    if believed == told[0].old or (told[0].actor and told[0].actor._alive is None):
        return None
    undone = altered(told[-1], time=now, old=believed, new=told[0].old, cause=None)
    return altered(undone, source=None) if isinstance(undone, AttributeChange) else undone


# Spans


def _closes(record: Span) -> bool:
    return record.kind in _CLOSING.values()


def _drop_repeated_spans(told: Spans, real: Spans) -> None:
    """One that came and went both times is the same, though its id may have shifted."""
    were, are = _whole(told), _whole(real)
    rest = _pair_off(were, are, lambda key: key[:-1])
    for spans, repeated in ((told, {*were} - {*rest[0]}), (real, {*are} - {*rest[1]})):
        for key in repeated:
            del spans[key]


def _whole(spans: Spans) -> list[SpanKey]:
    numbered = ((key, each) for key, each in spans.items() if key[-1] is not None)
    return [key for key, each in numbered if each[0].kind in _CLOSING and _closes(each[-1])]


def _span_news(told: list[Span], real: list[Span], now: float) -> Iterator[Span]:
    if not told:
        yield from real
        return
    if told == real:
        return
    believed_open, is_open = not _closes(told[-1]), _is_open(told[0], real)
    news = _pair_off(real, told, lambda each: each.kind)[0]
    if not is_open:
        if believed_open:
            yield from (each for each in news if not _closes(each))
            yield real[-1] if real else _closing(told, now)
        return
    if not believed_open:
        openings = [index for index, each in enumerate(real) if each.kind in _CLOSING]
        news = real[openings[-1] :] if openings else [_opening(told[-1], now)]
        told = []
    news = [each for each in news if not _closes(each) and (not told or _goes_on(each))]
    yield from news
    yield from _details([*told, *news], real, now)


def _goes_on(record: Span) -> bool:
    """Whether it can be said of a span that is already open. A cooldown starts for each charge."""
    return record.kind not in _CLOSING or isinstance(record, CooldownChange)


def _is_open(first_told: Span, real: list[Span]) -> bool:
    if real:
        return not _closes(real[-1])
    if isinstance(first_told, CooldownChange):
        return _present(first_told) is not None
    return first_told.kind not in _CLOSING


def _closing(told: list[Span], now: float) -> Span:
    last = altered(told[-1], time=now, cause=None)
    match last:
        case EffectChange():
            return altered(last, kind="ended", remaining=0.0, reason=UNDONE)
        case AbilityChange() if last.id is None:
            return altered(last, kind="revoked")
        case AbilityChange():
            return altered(last, kind="ended", reason=UNDONE)
        case MontageChange():
            return altered(last, kind="closed", reason=UNDONE)
        case CooldownChange():
            full = max(each.charges + 1 for each in told if isinstance(each, CooldownChange))
            return altered(last, kind="ready", remaining=0.0, charges=full)
    return altered(last, kind="despawned")


def _opening(closing: Span, now: float) -> Span:
    last = altered(closing, time=now, cause=None)
    match last:
        case EffectChange():
            return altered(_present(last) or last, kind="applied")
        case CooldownChange():
            return altered(_present(last) or last, kind="started")
        case AbilityChange():
            return altered(last, kind="granted" if last.id is None else "activated", reason=None)
        case MontageChange():
            return altered(last, kind="opened", reason=None)
    return altered(last, kind="spawned")


def _details(heard: list[Span], real: list[Span], now: float) -> Iterator[Span]:
    """Put right what was last heard about the stacks, time and inhibition of an open span."""
    last = heard[-1]
    if not isinstance(last, EffectChange | CooldownChange):
        return
    present = _present(last)
    if present is not None and last != (real[-1] if real else altered(present, kind=last.kind)):
        stacked = isinstance(present, EffectChange) and present.stacks != getattr(last, "stacks", 0)
        yield altered(present, kind="stacked") if stacked else present
    if isinstance(present, EffectChange):
        inhibited = any(
            each.id == present.id and each.state == INHIBITED for each in present.actor._effects
        )
        switches = [each.kind for each in heard if each.kind in ("applied", "inhibited", "resumed")]
        if switches and (switches[-1] == "inhibited") != inhibited:
            yield altered(present, kind="inhibited" if inhibited else "resumed")


def _present(about: EffectChange | CooldownChange) -> Span | None:
    """A `retimed` record that describes the effect or cooldown as it now is, if it runs."""
    actor = about.actor
    if isinstance(about, EffectChange):
        found = (each.record("retimed") for each in actor._effects if each.id == about.id)
        return next(found, None)
    cooldowns = (each.record("retimed") for each in actor._cooldowns.values())
    return next((each for each in cooldowns if each.name == about.name), None)
