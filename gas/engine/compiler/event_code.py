"""Writing the code that resolves one event: `before` triggers, its own tasks, `after` triggers.

Each event gets it in two variants. `send` is for when nobody is watching: the event's tasks are
written into it, its fields are Python locals, and triggers get only the parts that they use.
`resolve` serves listeners, traces and causes. Both leave out the steps that the pack never uses.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping
from functools import partial

from attrs import Factory, define

from gas.engine.compiler.build import Build, Hearer
from gas.engine.compiler.writer import SETTLE, names_of
from gas.engine.core.rules import ON_SOURCE, ON_TARGET, ON_WORLD, Signature
from gas.engine.events.emitting import Unrecorded, resolve_unheard, send_unheard
from gas.engine.events.rules import EventRule, HookKeys
from gas.engine.formula.code import MACHINERY, Function, Unit, field_call
from gas.engine.formula.deferred import held_by
from gas.engine.formula.translate import constant

_HOSTS = {ON_TARGET: "target", ON_SOURCE: "source", ON_WORLD: "kernel"}
_OPTIONAL_PARTS = {"actor": "target", "source": "source", "tags": "tags"}


def field_table(names: Iterable[str]) -> str:
    """Code for a dict of the fields that are in locals."""
    return "{" + ", ".join(f"{name!r}: f_{name}" for name in names) + "}"


def load_fields(names: Iterable[str]) -> str:
    return "; ".join(f"f_{name} = fields[{name!r}]" for name in names)


def store_fields(names: Iterable[str]) -> str:
    return "; ".join(f"fields[{name!r}] = f_{name}" for name in names)


def constant_fields(
    build: Build, signature: Signature, given: Container[str]
) -> dict[str, str] | None:
    """Code for each field that is not given, in order, or None if a formula gives one of them."""
    defaults, fields = build.event_vars.get(signature, {}), {}
    for name in names_of(signature):
        default = 0.0 if name in given else defaults.get(name, "")
        if isinstance(default, str) or not abs(default) < 1e308:
            return None
        fields[name] = constant(default).code
    return fields


def send_code(event: str, parties: str, tags: str, fields: Mapping[str, str]) -> str:
    return field_call(f"{event}.send", "kernel", parties, tags, *fields.values())


@define
class EventBody:
    """What an event shares with those below it that have no definition of their own."""

    unit: Unit
    tasks: Function | None = None  # its `do`, with each field in a local
    assigned: dict[str, None] = Factory(dict)  # the fields that those tasks write to


class _Resolving:
    """The variant for an event that may be watched. It keeps the fields in a dict."""

    def __init__(self, rule: EventRule, body: EventBody, name: str, params: str) -> None:
        self.rule, self.body = rule, body
        self.this = body.unit.ref(rule, "event")
        self.function = Function(name, params, {"rule": self.this}, MACHINERY[0])
        self.line, self.block = self.function.line, self.function.block

    def write(self) -> Function:
        rule = self.rule
        if rule.before or rule.do or rule.after:
            with self.function.nested():
                if rule.before:
                    with self.block(f"if {self.find_hearers(rule.before)}"):
                        self.tell_before()
                self.run_tasks()
                self.finish()
        return self.function

    def finish(self) -> None:
        if self.rule.after:
            with self.block(f"if {self.find_hearers(self.rule.after)}"):
                self.tell_after()

    def record(self, fields: str = "fields") -> str:
        return f"event_record(kernel, {self.this}, target, source, {fields}, tags)"

    def find_hearers(self, keys: HookKeys) -> str:
        """Leave the hook table in `hearers`. Returns code for whether anyone is in it."""
        self.line(f"hearers = hearers_of(kernel, target, source, {keys!r})")
        return "hearers"

    def tell_before(self) -> None:
        self.line(f"if event is None: event = {self.record()}")
        self.line("tell(kernel, event, hearers, edits)")
        self.line("if event.cancelled: return")

    def run_tasks(self) -> None:
        if self.rule.do:
            call = f"{self.this}, target, source"
            tracked = f"tracked_event(kernel, {call}, {self.this}.do, fields, tags)"
            self.line(f"if kernel.causes.tracking: {tracked}")
            self.line(f"else: {self.this}.do(kernel, {call}, fields, tags)")

    def tell_after(self) -> None:
        self.line(f"tell(kernel, {self.record()} if event is None else event, hearers)")


class _Sending(_Resolving):
    """The variant for an event that nobody watches."""

    def __init__(self, build: Build, rule: EventRule, body: EventBody, name: str) -> None:
        self.heard, self.names = build.heard, names_of(rule.signature)
        fields = "".join(f", f_{each}" for each in self.names)
        super().__init__(rule, body, name, f"kernel, target, source, tags{fields}")

    def write(self) -> Function:
        rule, this = self.rule, self.this
        general = (
            f"raise_event(kernel, {this}, target, source, {field_table(self.names)}, tags, True)"
        )
        if self.body.tasks and self.body.tasks.is_deep:
            self.line(general)
            return self.function
        self.line(SETTLE)
        watched = "target._subscribed_topics & EVENTS or kernel.causes.tracking"
        self.line(f"if {watched} or not target._alive: return {general}")
        self.line(f"try: tags = {self.body.unit.ref(rule.merged, 'merged')}[tags.explicit]")
        self.line(f"except KeyError: tags = {this}.merge(tags)")
        if self.shares_record:
            self.line("event = None")
        return super().write()

    def find_hearers(self, keys: HookKeys) -> str:
        if keys is self.rule.after and not self.function.ends_with(SETTLE):
            self.line("if kernel.woken and not kernel.muted: kernel.react()")
        for index, (key, party) in enumerate(keys):
            table = f"{_HOSTS[party]}._hooks.get({key!r})"
            table = f"source and {table}" if party == ON_SOURCE else table
            if index:
                both = "join_hearers(hearers, more) if hearers else more"
                self.line(f"if more := {table}: hearers = {both}")
            else:
                self.line(f"hearers = {table}")
        return "hearers and not kernel.muted"

    def hearers(self, keys: HookKeys) -> list[Hearer]:
        """All in the pack that could be found at these keys."""
        return [hearer for key, _ in keys for hearer in self.heard[key]]

    def parts_used(self, keys: HookKeys) -> set[str] | None:
        """The parts of the event that its hearers use, or None if one needs a whole record."""
        parts: set[str] = set()
        for hearer in self.hearers(keys):
            if hearer.parts is None or not hearer.parts <= {*Unrecorded.__slots__}:
                return None
            parts |= hearer.parts
        return parts

    @property
    def shares_record(self) -> bool:
        """Whether a `before` trigger could keep the event, and so see what becomes of it."""
        return bool(self.rule.after) and self.parts_used(self.rule.before) is None

    def make_event(self, keys: HookKeys, fields: str) -> None:
        parts = self.parts_used(keys)
        if parts is None:
            self.line(f"event = {self.record(fields)}")
            return
        values = {"tag": repr(self.rule.tag), "fields": fields, "cancelled": "False"}
        values |= {part: code for part, code in _OPTIONAL_PARTS.items() if part in parts}
        self.line("event = Unrecorded()")
        self.line("; ".join(f"event.{part} = {code}" for part, code in values.items()))

    def tell(self, keys: HookKeys) -> None:
        definitions = [hearer.definition for hearer in self.hearers(keys)]
        if None in definitions or len({*definitions}) < len(definitions):
            self.line("tell(kernel, event, hearers)")
            return
        # Each hearer is one trigger, so one alone needs no ordering.
        hear = field_call("hearers[hearer][0].hear", "hearer", "event")
        self.line(f"if len(hearers) == 1: (hearer,) = hearers; {hear}")
        self.line("else: tell(kernel, event, hearers)")

    def tell_before(self) -> None:
        before = self.rule.before
        parts = self.parts_used(before)
        self.line(f"fields = {field_table(self.names)}")
        self.make_event(before, "fields")
        self.tell(before)
        if parts is None or "cancelled" in parts:
            self.line("if event.cancelled: return")
        if self.names and (parts is None or "fields" in parts):
            self.line(load_fields(self.names))

    def run_tasks(self) -> None:
        if self.body.tasks:
            self.function.inline(self.body.tasks, self.finish)

    def tell_after(self) -> None:
        fields = field_table(self.names)
        if not self.shares_record:
            self.make_event(self.rule.after, fields)
        else:
            self.line(f"if event is None: event = {self.record(fields)}")
            if self.body.assigned:
                self.line(f"else: {store_fields(self.body.assigned)}")
        self.tell(self.rule.after)


def write_event(build: Build, rule: EventRule, body: EventBody) -> None:
    """Give an event both variants, once its hearers are known."""
    if not (rule.before or rule.after or rule.do or names_of(rule.signature)):
        # Every tag is an event, and most are never raised.
        rule.send, rule.resolve = partial(send_unheard, rule), resolve_unheard
        return

    def resolving(name: str) -> Function:
        params = "kernel, target, source, tags, fields, event, edits"
        return _Resolving(rule, body, name, params).write()

    def sending(name: str) -> Function:
        return _Sending(build, rule, body, name).write()

    unit = body.unit
    rule.send = held_by(rule, unit.defer(unit.fresh("send"), sending))
    rule.resolve = held_by(rule, unit.defer(unit.fresh("resolve"), resolving))
