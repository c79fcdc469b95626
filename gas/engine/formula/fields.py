"""Reading `x.name`: an actor's attribute, an event's field, or a field of another kind of value."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Final

from attrs import evolve

from gas._classes import frozen
from gas.engine.formula.scope import ACTOR, ANY, EVENT, NUMBER, TAG, TAGS, FormulaError, Term

if TYPE_CHECKING:
    from gas.engine.formula.translate import Translator

FieldReader = Callable[["Translator", Term, str], Term]

CAUSE: Final = "cause"

EVENT_PARTS: Final = {
    "source": ("source", ACTOR),
    "target": ("actor", ACTOR),
    "tags": ("tags", TAGS),
    "tag": ("tag", TAG),
}


@frozen
class ValueKind:
    """A kind of value that has fields, besides actors and events."""

    name: str
    described: str
    read: FieldReader
    fields: Collection[str] | Callable[[Translator, str], bool]
    value_class: type | None

    def has_field(self, t: Translator, name: str) -> bool:
        return self.fields(t, name) if callable(self.fields) else name in self.fields


VALUE_KINDS: dict[str, ValueKind] = {}


def value_kind(
    name: str,
    described: str,
    fields: Collection[str] | Callable[[Translator, str], bool] = (),
    value_class: type | None = None,
) -> Callable[[FieldReader], FieldReader]:
    """Register the function that translates `x.field` for one kind of value.

    It may give its term an `assign`, so that a task can set the field. With a `value_class`, such
    a value may be kept in vars and lists, so saves must be able to hold it. Its `fields` can then
    also be read from a value whose kind is not known until the formula runs.
    """

    def register(read: FieldReader) -> FieldReader:
        VALUE_KINDS[name] = ValueKind(name, described, read, fields, value_class)
        return read

    return register


def described(kind: str) -> str:
    if kind in VALUE_KINDS:
        return VALUE_KINDS[kind].described
    return {ACTOR: "an actor", EVENT: "an event", TAGS: "a set of tags"}.get(kind, f"a {kind}")


def can_be_kept(kind: str) -> bool:
    """Whether a value of this kind may go into the state."""
    if kind in VALUE_KINDS:
        return VALUE_KINDS[kind].value_class is not None
    return kind not in (TAGS, EVENT)


def _kind_with(t: Translator, field: str) -> ValueKind | None:
    for kind in VALUE_KINDS.values():
        if kind.value_class and kind.has_field(t, field):
            return kind
    return None


def is_attribute(t: Translator, subject: Term, name: str) -> bool:
    """Whether `subject.name` means an actor's attribute."""
    if subject.kind == ANY:
        return name in t.vocabulary.attributes or _kind_with(t, name) is None
    return subject.kind != EVENT and subject.kind not in VALUE_KINDS


def read_field(t: Translator, subject: Term, name: str) -> Term:
    if subject.kind == EVENT:
        t.note("event field", name)
        return _event_field(t, subject, name)
    if subject.kind in VALUE_KINDS:
        t.note("field", name)
        return VALUE_KINDS[subject.kind].read(t, subject, name)
    kind = _kind_with(t, name) if subject.kind == ANY else None
    if kind is None:
        return _attribute(t, subject, name)
    t.note("field", name)
    if name not in t.vocabulary.attributes:
        return kind.read(t, t.want(subject, kind.name), name)
    # The pack has an attribute of the same name, so the value decides when the formula runs.
    value = t.unit.fresh("value")
    attribute = _attribute(t, Term(value, ANY), name)
    # A live formula may not read every field, and its attribute must work all the same.
    try:
        field = kind.read(t, Term(value, kind.name), name)
    except FormulaError:
        return _attribute(t, subject, name)
    test = f"{value} is None or isinstance({value}, {t.unit.ref(kind.value_class, 'class')})"
    code = f"(lambda {value}: {field.code} if {test} else {attribute.code})({subject.code})"
    return Term(code, NUMBER if field.kind == NUMBER else ANY)


def checked_attribute(t: Translator, name: str) -> str:
    """The name of an attribute that is about to be recorded with its actor, so not by itself."""
    return name if name in t.vocabulary.attributes else t.vocabulary.attribute(name)


def _attribute(t: Translator, subject: Term, name: str) -> Term:
    actor = t.watched(subject, checked_attribute(t, name))
    return Term(f"{actor}._values[{name!r}]", NUMBER, stored=True)


def _event_field(t: Translator, event: Term, name: str) -> Term:
    if name in EVENT_PARTS:
        part, kind = EVENT_PARTS[name]
        return Term(_part(event, part), kind)
    fields = t.scope.event_fields
    if name == CAUSE and name not in fields:
        if event.code.startswith(("this.", "branch.", "given[")):  # Saves keep no causes.
            raise FormulaError(
                "`event.cause` can be read in a trigger, a `where` or an event's `do`"
            )
        t.vocabulary.rules.reads_causes = True
        return Term(_part(event, "cause"), CAUSE)
    if name not in fields:
        if name in ("cancelled", "canceled"):
            raise FormulaError('to cancel an event, use the task { cancel = "event" }')
        raise FormulaError(t.vocabulary.unknown("event field", name, [*fields, *EVENT_PARTS]))
    if event.parts:  # It has no record, and each field is a local.
        return fields[name]
    return evolve(fields[name], code=f"{event.code}.fields[{name!r}]")


def _part(event: Term, name: str) -> str:
    return event.parts[name] if event.parts else f"{event.code}.{name}"
