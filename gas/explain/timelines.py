"""Records as timed lines."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from gas.engine.listeners.records import AttributeChange, Record, TagChange
from gas.errors import GasError, printable_lines, shown
from gas.explain.events import direct_results
from gas.explain.records import happening
from gas.explain.wording import Wording, columns

Names = Mapping[int, str] | None
Nested = Iterator[tuple[int, Record]]


def describe(record: Record, names: Names = None) -> str:
    """One line: when, who and what. `names` renames actors by id."""
    return _table([(0, record)], Wording(names))


def timeline(records: Iterable[Record], names: Names = None, fps: float | None = None) -> str:
    """A line for each record, with what an event led to indented below it.

    With `fps`, each moment is given as a frame.
    """
    if not isinstance(records, Iterable):
        raise GasError(f"expected a trace or a list of records, got {shown(records)}")
    return _table(_without_parent_tags(_nested(records)), Wording(names, fps))


def _with_results(record: Record, depth: int) -> Nested:
    yield depth, record
    for result in direct_results(record):
        yield from _with_results(result, depth + 1)


def _nested(records: Iterable[Record]) -> Nested:
    """A trace holds an event's results too, but with the changes to each value merged into one."""
    told: set[int] = set()
    spans: dict[object, tuple[float, float]] = {}  # of the changes told below events
    for record in records:
        if (
            isinstance(record, AttributeChange | TagChange)
            and spans.pop(_value_of(record), None) == (record.old, record.new)
        ) or id(record) in told:
            continue
        for depth, each in _with_results(record, 0):
            yield depth, each
            if depth:
                told.add(id(each))
            if depth and isinstance(each, AttributeChange | TagChange):
                value = _value_of(each)
                spans[value] = spans[value][0] if value in spans else each.old, each.new


def _without_parent_tags(records: Nested) -> Nested:
    """`State gained` straight after `State.Burning gained` says nothing more."""
    child = None
    for depth, record in records:
        if not (
            isinstance(record, TagChange)
            and isinstance(child, TagChange)
            and child.tag.startswith(f"{record.tag}.")
            and (child.time, child.actor) == (record.time, record.actor)
            and child.new - child.old == record.new - record.old
        ):
            yield depth, record
        child = record


def _value_of(change: AttributeChange | TagChange) -> object:
    return change.time, change.actor, change.topic, change.subject()


def _table(records: Iterable[tuple[int, Record]], say: Wording) -> str:
    rows = []
    for depth, record in records:
        if not isinstance(record, Record):
            raise GasError(f"expected a record from a trace or a listener, got {shown(record)}")
        who = "world" if record.actor is None else say(record.actor)
        rows.append((record.time, who, "  " * depth + happening(record, say)))
    times = say.times(row[0] for row in rows)
    return printable_lines(
        columns([(time, *row[1:]) for time, row in zip(times, rows, strict=True)])
    )
