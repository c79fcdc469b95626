"""Writing one generated function: formulas, conditions, params and vars."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from functools import lru_cache
from typing import NamedTuple

from gas.definitions.keys import Condition, Values
from gas.engine.compiler.build import Build, Checking
from gas.engine.compiler.stats import modified_var
from gas.engine.core.rules import Code, Signature
from gas.engine.formula.code import Function, Origin, Unit
from gas.engine.formula.deferred import Holder, held_by
from gas.engine.formula.functions import holds_tag
from gas.engine.formula.scope import ACTOR, ANY, NUMBER, TAG, TIME, Scope, Term
from gas.engine.formula.translate import Translator, constant
from gas.errors import Path
from gas.tags import TagQuery

_PARTIES = ("owner", "source", "target")

SETTLE = "if kernel.woken: kernel.react()"
NOW = Term("(kernel.now / SECOND)", NUMBER, stored=True, impurity=TIME)


@lru_cache
def actor(code: str) -> Term:
    return Term(code, ACTOR, stored=True)


@lru_cache
def number(code: str, impurity: str | None = None) -> Term:
    return Term(code, NUMBER, stored=True, impurity=impurity)


def local(name: str, signature: Signature | None = None) -> Term:
    """A value kept in a Python local."""
    claim = (signature.types, name) if signature else None
    return Term(f"v_{name}", ANY, None, True, claim, f"v_{name} = {{}}".format)


def held(name: str, signature: Signature | None = None) -> Term:
    """A value kept by the effect or the run."""
    claim = (signature.types, name) if signature else None
    return Term(
        f"this.vars[{name!r}]", ANY, None, True, claim, f"this.assign({name!r}, {{}})".format
    )


def names_of(signature: Signature) -> tuple[str, ...]:
    return signature.required + signature.optional


class Default(NamedTuple):
    """The code for a var that the caller does not give, and what that depends on."""

    name: str
    code: str
    origin: Origin
    used: set[str]
    impurities: set[str]


class _Translating:
    """The context that `Writer.translating` gives. Work goes on after a mistake in it."""

    __slots__ = ("writer", "checking", "translator")

    def __init__(self, writer: Writer, path: Path, written: object) -> None:
        self.writer, self.checking = writer, Checking(writer.build, path, written)
        writer.function.origin = (path, written if isinstance(written, str) else "")

    def __enter__(self) -> Translator:
        w = self.writer
        self.translator = translator = Translator(w.build.catalog, w.unit, w.scope)
        w.used = translator.used
        translator.calling += w.calling
        self.checking.__enter__()
        return translator

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if not self.checking.__exit__(kind, error, traceback) and error is not None:
            return False
        w, translator = self.writer, self.translator
        w.impurities.update(translator.impurities)
        w.reads_bystanders |= translator.reads_bystanders
        if translator.used:
            read = w.build.read_live if w.scope.live else w.build.read
            read[w.unit.path] |= translator.used
        w.build.spend(self.checking.path, translator.nodes)
        return True


class Writer:
    """A mistake in the content is reported and written as a placeholder, so that work goes on."""

    defaults: tuple[Default, ...] = ()  # of the vars that it has received

    def __init__(
        self,
        build: Build,
        path: Path,
        name: str,
        params: str,
        bindings: Mapping[str, str],
        scope: Scope,
        unit: Unit | None = None,
    ) -> None:
        self.build = build
        self.unit = unit or build.unit(path[:2])
        self.ref = self.unit.ref
        self.scope = scope
        self.bindings = bindings
        self.function = Function(self.unit.fresh(name), params, bindings, path)
        self.line = self.function.line
        self.used: set[str] = set()  # the names that the last formula read
        self.impurities: set[str] = set()
        self.reads_bystanders = False
        self.calling: tuple[str, ...] = ()  # the named formula whose body this is

    def block(self, header: str) -> AbstractContextManager[None]:
        return self.function.block(header)

    def at(self, path: Path) -> None:
        """Blame the next lines on `path`."""
        self.function.origin = (path, "")

    def finish(self, result: str | None = None, holder: Holder | None = None) -> Code:
        """End the function. One that `holder` will keep is compiled later; see `Deferred`."""
        function = self.function
        if result is not None:
            self.line(f"return {result}")
        self.build.spend(function.origin[0], function.length)
        if holder is not None and not function.is_deep:
            return held_by(holder, self.unit.defer(function.name, function))
        try:
            return self.unit.define(self.function)
        except (SyntaxError, RecursionError, MemoryError):
            self.build.report(self.function.origin[0], "this is nested too deeply; split it up")
            return bool

    def translating(self, path: Path, written: object) -> _Translating:
        return _Translating(self, path, written)

    def formula(self, path: Path, written: float | bool | str, kind: str = NUMBER) -> Term:
        if plain := self._plain(written, kind):
            self.function.origin = (path, written if isinstance(written, str) else "")
            self.used = {written} if isinstance(written, str) else set()
            return plain
        with self.translating(path, written) as translator:
            return translator.want(translator.value(written), kind)
        return Term("placeholder", kind)

    def _plain(self, written: float | bool | str, kind: str) -> Term | None:
        """Most formulas are just a number or an actor's name, and need no translator."""
        if isinstance(written, str):
            term = self.scope.names.get(written) if written in _PARTIES else None
            return term if term and term.kind == kind == ACTOR else None
        is_number = kind == NUMBER and not isinstance(written, bool) and abs(written) < 1e308
        return constant(written) if is_number else None

    def inherited_level(self, path: Path) -> str:
        """As `number` for the formula `level`, which most tasks have by default."""
        term = self.scope.names["level"]
        if term.kind != NUMBER or not term.stored or term.impurity or self.scope.live:
            return self.number(path, "level")
        self.function.origin, self.used = (path, "level"), {"level"}
        self.build.read[self.unit.path].add("level")
        self.build.usage.entries.append((path, (("variable", "level", None),), ()))
        return term.code

    def number(self, path: Path, written: float | str) -> str:
        """Code for a finite number."""
        term = self.formula(path, written)
        return term.code if term.stored else f"finite({term.code})"

    def value(self, path: Path, written: float | bool | str) -> str:
        """Code for anything that may be stored."""
        with self.translating(path, written) as translator:
            return translator.storable(translator.value(written))
        return "placeholder"

    def actor(self, path: Path, written: str | None, default: str) -> str:
        """Code for an actor that is certainly there."""
        party = self.scope.names.get(default) if written is None else None
        if party and party.stored and party.kind == ACTOR and party.code == default:
            self.function.origin, self.used = (path, default), {default}
            return default
        term = self.formula(path, default if written is None else written, ACTOR)
        sure = term.stored and term.code.isidentifier() or term.code.startswith("as_actor(")
        if sure:
            return term.code
        checked = f"as_actor({term.code})"
        return f"({term.code} or {checked})" if term.code.isidentifier() else checked

    def keep(self, code: str, stem: str = "value") -> str:
        """Work `code` out now, and give a name for the result."""
        fixed = code.isidentifier() and not code.startswith(("v_", "f_"))  # Tasks assign those.
        if fixed or code.replace(".", "").isdigit():
            return code
        name = self.unit.fresh(stem)
        self.line(f"{name} = {code}")
        return name

    def keep_finite(self, code: str, stem: str = "value") -> str:
        """As `keep`, for a number that must be finite. Testing it in line saves a call."""
        name = self.keep(code, stem)
        self.line(f"if {name} - {name}: finite({name})")
        return name

    def kept_value(self, path: Path, written: float | bool | str) -> str:
        """As `value`, but worked out now."""
        with self.translating(path, written) as translator:
            term = translator.value(written)
            if term.kind == NUMBER and not term.stored:
                return self.keep_finite(term.code)
            code = translator.storable(term)
            return code if code.isidentifier() else self.keep(code)
        return "placeholder"

    def condition(
        self, path: Path, written: Condition, listed_as: str = "all", about: str = "owner"
    ) -> str:
        """Code for a formula, or for a test on the tags of the actor named `about`."""
        if isinstance(written, bool):
            return constant(written).code
        if isinstance(written, str):
            if self.scope.defines(written) or written not in self.build.rules.tags:
                with self.translating(path, written) as translator:
                    return translator.truth(translator.value(written))
                return "placeholder"
            written = (written,)
        query = self.build.query(path, written, listed_as)
        with self.translating(path, None) as translator:
            return _query_code(translator, translator.name(about), query)
        return "placeholder"

    def receive(self, path: Path, signature: Signature, variables: Values) -> str:
        """Take params from `given` and work out vars, as locals. Returns code for their dict."""
        if not (signature.required or signature.optional):
            return "EMPTY"
        for name in signature.required:
            self.line(f"v_{name} = given[{name!r}]")
            self.scope.names[name] = local(name, signature)
        for name in signature.optional:
            before, self.impurities = self.impurities, set()
            default = modified_var(self, path, name, variables[name])
            about = (self.function.origin, self.used, self.impurities)
            self.defaults += (Default(name, default, *about),)
            self.impurities = self.impurities | before
            self.build.writes((*path, "vars", name), "variable", name)
            self.line(f"v_{name} = given[{name!r}] if {name!r} in given else {default}")
            self.scope.names[name] = local(name, signature)
        items = ", ".join(f"{name!r}: v_{name}" for name in names_of(signature))
        return f"{{{items}}}"

    def arguments(self, path: Path, signature: Signature | None, params: Values) -> str:
        """Code for the `given` of a call to another definition."""
        self.check_params(path, signature, params)
        items = [f"{name!r}: {self.value((*path, name), value)}" for name, value in params.items()]
        return f"{{{', '.join(items)}}}"

    def check_params(self, path: Path, signature: Signature | None, params: Values) -> None:
        build = self.build
        if signature:
            known = names_of(signature)
            for name in params:
                if name not in known:
                    advice = "" if known else f"{signature.owner} declares no params or vars"
                    build.report((*path, name), build.catalog.unknown("param", name, known, advice))
            for name in signature.required:
                if name not in params:
                    build.conflict(path, f"{signature.owner} needs the param {name!r}")
        for name in params:
            build.writes((*path, name), "param", name)


def _query_code(translator: Translator, subject: Term, query: TagQuery) -> str:
    def tests(items: Iterable[str | TagQuery]) -> list[str]:
        return [
            holds_tag(translator, subject, Term(repr(item), TAG, item), query.exact).code
            if isinstance(item, str)
            else _query_code(translator, subject, item)
            for item in items
        ]

    parts = [*tests(query.all), *(f"not {test}" for test in tests(query.none))]
    if query.any is not None:
        parts.append(f"({' or '.join(tests(query.any)) or False})")
    return f"({' and '.join(parts) or True})"
