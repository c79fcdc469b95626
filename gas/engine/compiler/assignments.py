"""Tasks written as text: assignments to locals, vars, event fields and attributes."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from attrs import evolve

from gas.engine.compiler.build import Build
from gas.engine.compiler.catalog import Catalog
from gas.engine.compiler.event_code import constant_fields, send_code
from gas.engine.events.rules import EventRule
from gas.engine.formula.fields import is_attribute, read_field
from gas.engine.formula.scope import ACTOR, ANY, EVENT, NUMBER, FormulaError, Term
from gas.engine.formula.syntax import parse_assignment
from gas.engine.formula.translate import Translator
from gas.errors import Path

if TYPE_CHECKING:
    from gas.engine.compiler.task_list import TaskWriter


def check_writable(catalog: Catalog, attribute: str, adding: bool) -> None:
    declarations = catalog.declarations[catalog.attribute(attribute)]
    if all(each.derived is not None for each in declarations):
        raise FormulaError(
            f"{attribute!r} is derived, so its base cannot be written;"
            " give it a lasting modifier, or declare it with `initial`"
        )
    if not adding and all(each.meta for each in declarations):
        raise FormulaError(f"{attribute!r} is a meta attribute, which can only be added to")


def write_change(
    writer: TaskWriter, actor: str, attribute: str, scale: str, offset: str, last: bool = True
) -> None:
    """Write `base = base * scale + offset`. `last` is whether reactions come straight after."""
    build, tags = writer.build, writer.setting.tags
    writer.raises_events()  # It may be a meta attribute.
    if actor == "owner":  # An assignment records its own actor.
        build.writes(writer.function.origin[0], "attribute", attribute, "owner")
    if scale == "1.0" and (meta := _meta_event(build, attribute)):
        event, fields = meta
        writer.line(f"{actor}._values[{attribute!r}]  # It must have the attribute.")
        fields["amount"] = writer.keep_finite(offset)
        writer.line(send_code(writer.ref(event, "event"), f"{actor}, source", tags, fields))
    elif scale == "1.0" and last:
        writer.line(f"{actor}._kind.add[{attribute!r}]({actor}, {offset}, source, {tags})")
    else:
        arguments = f"{actor}, {scale}, {offset}, source, {tags}"
        writer.line(f"{actor}._kind.change[{attribute!r}]({arguments})")


def _meta_event(build: Build, attribute: str) -> tuple[EventRule, dict[str, str]] | None:
    """The event that adding to an attribute raises on any actor, with its constant fields."""
    tags = {each.meta for each in build.catalog.declarations[attribute]}
    tag = build.rules.tags.find(tags.pop() or "") if len(tags) == 1 else None
    if tag is None:
        return None
    event = build.rules.events[tag]
    fields = constant_fields(build, event.signature, ["amount"])
    return None if fields is None else (event, fields)


def write_assignment(writer: TaskWriter, path: Path, text: str) -> None:
    name = None
    with ExitStack() as blocks, writer.translating(path, text) as translator:
        target, operator, value_node, test = parse_assignment(text)
        if isinstance(target, ast.Name) and operator is None:
            name = target.id
        if test is not None:
            blocks.enter_context(writer.block(f"if {translator.truth(translator.term(test))}"))
        value = translator.term(value_node)
        term: Term | None
        if isinstance(target, ast.Attribute):
            subject = translator.term(target.value)
            if is_attribute(translator, subject, target.attr):
                _write_attribute(writer, translator, subject, target.attr, operator, value)
                return
            if not subject.parts:
                subject = evolve(subject, code=writer.keep(subject.code, "subject"))
            with _unrecorded(translator):
                term = read_field(translator, subject, target.attr)
            written = "event field" if subject.kind == EVENT else "field", target.attr
            changes_state = subject.kind != EVENT
        elif isinstance(target, ast.Name):
            with _unrecorded(translator):
                term = writer.assignable(path, name) if name else translator.term(target)
            written = "variable", target.id
            changes_state = term is not None and term.code.startswith("this.")
        else:
            raise FormulaError("assign to a local, a var, an event's field or an attribute")
        if term is None:
            return
        if term.assign is None:
            raise FormulaError(f"{ast.unparse(target)} cannot be assigned here")
        writer.build.writes(path, *written)
        if operator is not None:
            value = translator.arithmetic(term, operator, value)
        value = translator.want(value, term.kind)
        writer.line(term.assign(_checked(writer, translator, value)))
        if isinstance(target, ast.Name):
            writer.note_assignment(target.id, value.kind == NUMBER or value.is_float)
        if changes_state:
            writer.settle()
    if name and not writer.scope.defines(name):
        # The value had a mistake. Later uses of the name are not further mistakes.
        writer.scope.names[name] = Term("placeholder", ANY, assign=str)


def _checked(writer: TaskWriter, translator: Translator, value: Term) -> str:
    """Code for a value that may be stored. A number is tested in line, which saves a call."""
    if value.kind != NUMBER or value.stored:
        return translator.storable(value)
    writer.line(f"number = {value.code}")
    writer.line("if number - number: finite(number)")
    return "number"


@contextmanager
def _unrecorded(translator: Translator) -> Iterator[None]:
    """What is assigned to does not count as read, even by `+=`."""
    vocabulary = translator.vocabulary
    reads, vocabulary.reads = vocabulary.reads, []
    try:
        yield
    finally:
        vocabulary.reads = reads


def _write_attribute(
    writer: TaskWriter,
    translator: Translator,
    subject: Term,
    attribute: str,
    operator: ast.operator | None,
    value: Term,
) -> None:
    amount = translator.want(value, NUMBER)
    build, whose = writer.build, translator.whose(subject)
    with _unrecorded(translator):
        check_writable(build.catalog, attribute, isinstance(operator, ast.Add | ast.Sub))
    build.writes(writer.function.origin[0], "attribute", attribute, whose)
    actor = writer.keep(translator.want(subject, ACTOR).code, "subject")
    match operator:
        case None:
            scale, offset = "0.0", amount.code
        case ast.Add():
            scale, offset = "1.0", amount.code
        case ast.Sub():
            scale, offset = "1.0", f"-{amount.code}"
        case _:
            base = Term(f"base_of({actor}, {attribute!r})", NUMBER)
            scale, offset = "0.0", translator.arithmetic(base, operator, amount).code
    write_change(writer, actor, attribute, scale, offset)
    writer.settle()
