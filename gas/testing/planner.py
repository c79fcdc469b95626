"""Checking the parts of a scenario against the content, and making them ready to run."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import cast

from gas.api import AbilitySystemComponent as Component
from gas.definitions.keys import Number, Value, Values
from gas.engine.core.results import REFUSAL_KINDS
from gas.engine.core.rules import Signature
from gas.engine.formula.scope import ACTOR, ANY, NUMBER, FormulaError
from gas.engine.formula.syntax import is_name
from gas.engine.tooling import rules_of
from gas.errors import GasError, Path, unknown
from gas.loading import Content
from gas.testing.definitions import Scenario
from gas.testing.expressions import catalog_of, compile_expression
from gas.testing.play import Getter, Play


def listed(written: str | Sequence[str]) -> Sequence[str]:
    return (written,) if isinstance(written, str) else written


class Planner:
    """A mistake is noted in `mistakes`, and work goes on. Keys are relative to `path`."""

    def __init__(self, content: Content, scenario: Scenario) -> None:
        self.content = content
        self.rules = rules_of(content)
        self.scenario = scenario
        self.catalog = catalog_of(content)
        self.kinds = {"level": NUMBER}
        self.cast: dict[str, str] = {}  # each actor's name, with its kind
        self.path: Path = ()
        self.mistakes: list[tuple[Path, str]] = []
        self.expectations = 0

    def report(self, key: Path, message: str) -> None:
        self.mistakes.append((self.path + key, message))

    @contextmanager
    def inside(self, *key: str | int) -> Iterator[None]:
        outer, self.path = self.path, self.path + key
        yield
        self.path = outer

    @contextmanager
    def checking(self, *key: str | int) -> Iterator[None]:
        try:
            yield
        except (FormulaError, GasError) as error:
            self.report(key, str(error))

    def declare(self, key: Path, name: str, kind: str) -> None:
        if not is_name(name) or name in ("now", "true", "false"):
            self.report(key, f"{name!r} cannot be a name in formulas; use letters, digits and _")
        elif name in self.cast:
            self.report(key, f"{name!r} is already the name of an actor")
        self.kinds[name] = kind

    def formula(self, key: Path, written: Value | ast.expr, kind: str = ANY) -> Getter[object]:
        if not isinstance(written, str | ast.expr):
            return lambda _: written
        try:
            expression = compile_expression(self.content, written, self.kinds, kind)
        except FormulaError as error:
            text = written if isinstance(written, str) else ast.unparse(written)
            if kind == ANY and text in self.content.tags:
                self.report(key, f"text here is a formula, so quote the tag: \"'{text}'\"")
            else:
                self.report(key, str(error))
            return _nothing
        return lambda play: play.fight.work_out(expression, play.names)

    def number(self, key: str, written: Number | None, default: float = 0.0) -> Getter[float]:
        given = default if written is None else written
        return cast(Getter[float], self.formula((key,), given, NUMBER))

    def optional_number(self, key: str, written: Number | None) -> Getter[float | None]:
        return _nothing if written is None else self.number(key, written)

    def formulas(self, key: str, written: Values, kind: str = ANY) -> Getter[dict[str, object]]:
        getters = {name: self.formula((key, name), each, kind) for name, each in written.items()}
        return lambda play: {name: get(play) for name, get in getters.items()}

    def numbers(self, key: str, written: Mapping[str, Number]) -> Getter[dict[str, float]]:
        return cast(Getter[dict[str, float]], self.formulas(key, written, NUMBER))

    def optional_actor(self, key: str, written: str | None) -> Getter[Component | None]:
        return _nothing if written is None else self.actor(key, written)

    def actor(self, key: str, written: str | None) -> Getter[Component]:
        """The actor that `written` gives, or the first."""
        name = next(iter(self.cast), "") if written is None else written
        if written is None and not self.cast:
            self.report((), "this step needs an actor; list one in `actors`")
        elif is_name(name) and name not in self.kinds:
            self.report((key,), unknown("actor", name, self.cast))
        elif name not in self.cast:
            return cast(Getter[Component], self.formula((key,), name, ACTOR))
        return lambda play: cast(Component, play.names[name])

    def named(self, key: str, kind: str, name: str) -> bool:
        with self.checking(key):
            return bool(self.catalog.named(kind, name))
        return False

    def tags(self, key: str, written: str | Sequence[str]) -> Sequence[str]:
        for index, tag in enumerate(listed(written)):
            with self.checking(key, *([] if isinstance(written, str) else [index])):
                self.catalog.tag(tag)
        return listed(written)

    def reasons(self, key: str, written: str | Sequence[str]) -> Sequence[str]:
        for reason in listed(written):
            if reason not in REFUSAL_KINDS:
                self.report((key,), unknown("reason", reason, REFUSAL_KINDS))
        return listed(written)

    def refusable(self, key: Path, name: str) -> None:
        effects, abilities = self.content.effects, self.content.abilities
        if name not in effects and name not in abilities:
            self.report(
                key, self.catalog.unknown("effect or ability", name, [*effects, *abilities])
            )

    def params(self, written: Values, signature: Signature | None) -> Getter[dict[str, object]]:
        if signature:
            known = signature.required + signature.optional
            advice = "" if known else f"{signature.owner} declares no params or vars"
            for name in written:
                if name not in known:
                    self.report(("params", name), unknown("param", name, known, advice))
            for name in signature.required:
                if name not in written:
                    self.report(("params",), f"{signature.owner} needs the param {name!r}")
        return self.formulas("params", written)

    def writable(self, key: str, names: Collection[str], kind: str | None) -> None:
        """Check attributes whose base is to be set, on an actor of this kind if it is known."""
        rule = self.rules.actors.get(kind or "")
        for name in names:
            with self.checking(key, name):
                self.catalog.attribute(name)
                # An attribute that its kind lacks may come with a set that it gains later.
                attributes = rule.layout.attributes if rule else None
                if attributes is None or (key == "set" and name not in attributes):
                    continue
                if not attributes.named(name).writable:
                    raise GasError(f"{name} is derived or meta, so it has no base to set")

    def tolerance(self, written: Number | None) -> Getter[float | None]:
        get = self.optional_number("within", self.scenario.within if written is None else written)

        def within(play: Play) -> float | None:
            value = get(play)
            if value is not None and value < 0:
                raise GasError("`within` cannot be negative")
            return value

        return within

    def whole(self, key: str, written: Number) -> Getter[int]:
        get = self.number(key, written)

        def count(play: Play) -> int:
            if (value := get(play)) % 1 or value < 0:
                raise GasError(f"`{key}` must be a whole number, not {value:g}")
            return int(value)

        return count

    def optional_whole(self, key: str, written: Number | None) -> Getter[int | None]:
        return _nothing if written is None else self.whole(key, written)


def _nothing(play: Play) -> None:
    return None
