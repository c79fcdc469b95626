"""What a replay keeps of each record, to tell where playback first differs."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping

from gas.engine.actions.records import CommandChange, MontageChange
from gas.engine.core.results import Reason
from gas.engine.effects.handles import EffectHandle
from gas.engine.listeners import records
from gas.engine.listeners.records import Record
from gas.errors import printable
from gas.replay.entries import Entry
from gas.state import Encoder

# Part of the file format. The first fields say what the record is about, and are shown bare.
_KEPT: dict[type[Record], tuple[str, str, str]] = {
    records.AttributeChange: ("attribute", "attribute", "old new source"),
    records.TagChange: ("tag", "tag", "old new"),
    records.EffectChange: ("effect", "effect kind", "source stacks remaining reason"),
    records.AbilityChange: ("ability", "ability kind", "target reason"),
    records.CooldownChange: ("cooldown", "name kind", "remaining charges"),
    records.Refused: ("refused", "kind name", "reasons"),
    records.ActorChange: ("actor", "kind", "rate"),
    records.TriggerFired: ("trigger", "name timing event", ""),
    records.GameplayEvent: ("event", "tag", "source fields cancelled"),
    records.GameplayCue: ("cue", "tag phase", "magnitude"),
    CommandChange: ("command", "command kind", "reasons ability"),
    MontageChange: ("montage", "montage name kind", "reason"),
}
_FIELDS = {kind: (name, f"{bare} {rest}".split()) for kind, (name, bare, rest) in _KEPT.items()}
_LABELS = {name: [""] * len(bare.split()) + rest.split() for name, bare, rest in _KEPT.values()}


def fact_of(record: Record) -> list[object] | None:
    """`[the actor, the kind of record, its fields...]`, or None for a kind that is not kept."""
    if type(record) not in _FIELDS:
        return None
    name, fields = _FIELDS[type(record)]
    return [plain(record.actor), name, *[plain(getattr(record, each)) for each in fields]]


def in_first_release(record: Record) -> bool:
    """Whether replays that name no release could have seen such a record."""
    return not (isinstance(record, records.GameplayCue) and record.phase == "update")


def near(one: object, other: object, tolerance: float) -> bool:
    """Whether two facts are equal, but for small differences in their numbers."""
    if isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        return all(near(*pair, tolerance) for pair in zip(one, other, strict=True))
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, abs_tol=tolerance)
    return one == other


def plain(value: object) -> object:
    """As a save would write it, but without what is only wording."""
    if type(value) is float:
        return value if math.isfinite(value) else None
    if isinstance(value, Reason):
        return value.kind
    if isinstance(value, EffectHandle):
        return plain(value._as_value("an argument"))
    if isinstance(value, tuple):
        return [*map(plain, value)]
    if isinstance(value, Mapping):
        return [[name, plain(each)] for name, each in sorted(value.items())]
    return Encoder().value(value)


def said(value: object, actor_name: Callable[[int], str]) -> str:
    if isinstance(value, dict):
        return actor_name(value["actor"]) if "actor" in value else printable(value["event"])
    if isinstance(value, list):
        return f"[{', '.join(said(each, actor_name) for each in value)}]"
    return printable(str(value).removesuffix(".0") if type(value) is float else str(value))


def describe(fact: Entry, actor_name: Callable[[int], str]) -> str:
    actor, kind, *values = fact
    words, notes = ["world" if actor is None else said(actor, actor_name), printable(kind)], []
    for label, value in zip(_LABELS.get(kind, ()), values, strict=False):
        if not label:
            words.append(said(value, actor_name))
        elif label == "fields" and isinstance(value, list):
            notes += [said(each, actor_name)[1:-1].replace(",", "", 1) for each in value]
        elif value is not None and value is not False and value != []:
            notes.append(f"{label} {said(value, actor_name)}")
    return " ".join(words) + (f" ({', '.join(notes)})" if notes else "")
