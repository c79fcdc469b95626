"""Compiling a formula that is no part of a pack's rules, against content that is already loaded."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from functools import lru_cache
from types import MappingProxyType
from typing import NoReturn, Protocol

from gas._classes import frozen
from gas.definitions.keys import Condition
from gas.engine.actors.actor import Actor
from gas.engine.compiler.build import Build
from gas.engine.compiler.catalog import Catalog
from gas.engine.compiler.writer import NOW, Writer
from gas.engine.core.instance import Instance
from gas.engine.core.kernel import Kernel
from gas.engine.formula.functions import Function, Nodes, quoted_text
from gas.engine.formula.scope import ANY, BOOLEAN, RANDOM, FormulaError, Scope, Term
from gas.engine.formula.translate import Translator
from gas.engine.formula.usage import Ref
from gas.errors import Path

_NOTHING: Mapping[str, NoReturn] = MappingProxyType({})


class Given(Protocol):
    """The value of each name. Only the names that the formula comes to are looked up."""

    def __getitem__(self, name: str, /) -> object:
        ...


class Evaluator(Protocol):
    def __call__(
        self, kernel: Kernel, roller: Actor | None, given: Given, watcher: Instance | None = None
    ) -> object:
        """The formula's value. Its dice are drawn from the stream of `roller`."""


@frozen
class CompiledFormula:
    evaluate: Evaluator
    kind: str  # ANY if it is not known until the formula runs
    impurities: frozenset[str]  # of RANDOM, TIME and HOST
    reads: frozenset[Ref]

    @property
    def random(self) -> bool:
        return RANDOM in self.impurities

    @property
    def timed(self) -> bool:
        """Whether its value can change with no change to the world's state."""
        return bool(self.impurities - {RANDOM})


@frozen
class ExtraFunction:
    """A function that only one tool's formulas can call. The pack's own functions hide it.

    Each of `params` is a kind of value, or else a kind of definition in quotes, as `"'ability'"`.
    """

    params: tuple[str, ...]
    returns: str
    answer: Callable[..., object]

    def translate(self, t: Translator, name: str, nodes: Nodes) -> Term:
        codes = [
            t.code(node, kind)
            if (bare := kind.strip("'")) == kind
            else repr(t.vocabulary.named(bare, quoted_text(node, f"the {bare}")))
            for kind, node in zip(self.params, nodes, strict=True)
        ]
        return Term(f"{t.unit.ref(self.answer, 'function')}({', '.join(codes)})", self.returns)


@frozen
class _Raising:
    place: Callable[[Path], str]

    def report(self, path: Path, message: str, between_keys: bool = False) -> None:
        raise FormulaError(message)


class FormulaCompiler:
    """Compiles formulas against a pack, and leaves the pack's own rules as they are."""

    def __init__(self, catalog: Catalog, place: Callable[[Path], str]) -> None:
        self._catalog = catalog
        self._place = place
        self.cached = lru_cache(maxsize=256)(self._compile_plain)
        """As `compile`, for text and `(name, kind)` pairs that may come again each frame."""

    def _compile_plain(self, text: str, *names: tuple[str, str]) -> CompiledFormula:
        return self.compile(text, dict(names))

    def vocabulary(self, words: Collection[str] = ()) -> Catalog:
        """The pack's names, for checking one and suggesting another. `words` are further ones."""
        return self._catalog.fresh(words)

    def compile(
        self,
        written: Condition | float,
        names: Mapping[str, str],
        wanted: str = ANY,
        *,
        path: Path = (),
        functions: Mapping[str, ExtraFunction] = _NOTHING,
        words: Collection[str] = (),
        event_fields: Collection[str] = (),
        listed_as: str | None = None,
        watched: bool = False,
    ) -> CompiledFormula:
        """Raises `FormulaError` for a mistake in `written`.

        - `names` has the kind of each name besides `now`, and `wanted` the kind of the result.
        - `path` is its place in the content, if it has one, for errors when it runs.
        - `words` may be written in quotes, and `event_fields` read from a name of kind EVENT.
        - With `listed_as` ("all" or "any") it is a condition, so it may also be a tag, a list of
          tags or a tag query, which is tested on `owner`.
        - With `watched`, the `watcher` given to `evaluate` is woken when what it read changes.
        """
        catalog = self.vocabulary(words)
        build = Build(catalog.pack, catalog, _Raising(self._place))
        terms = {name: Term(f"given[{name!r}]", kind) for name, kind in names.items()}
        fields = {name: Term("", ANY) for name in event_fields}
        scope = Scope(
            {"now": NOW} | terms, "roller", fields, watcher="watcher" if watched else None
        )
        scope.functions = {
            name: Function(name, ", ".join(extra.params), extra.translate)
            for name, extra in functions.items()
        }
        w = Writer(build, path, "formula", "kernel, roller, given, watcher=None", {}, scope)
        if listed_as is not None and not isinstance(written, float):
            code, kind = f"bool({w.condition(path, written, listed_as)})", BOOLEAN
        else:
            assert isinstance(written, float | int | str)
            with w.translating(path, written) as translator:
                term = translator.want(translator.value(written), wanted)
                code, kind = translator.storable(term), term.kind
        reads = frozenset(ref for usage in build.usage.values() for ref in usage.reads)
        return CompiledFormula(w.finish(code), kind, frozenset(w.impurities), reads)
