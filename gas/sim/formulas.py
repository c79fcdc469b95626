"""Compiling a simulation's formulas, in the one formula language."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from attrs import frozen

from gas.engine.compiler.build import Build
from gas.engine.compiler.catalog import Catalog
from gas.engine.compiler.names import declare_lookups
from gas.engine.compiler.writer import NOW, Writer, actor
from gas.engine.formula.scope import ACTOR, ANY, LIST, RANDOM, FormulaError, Scope, Term
from gas.engine.formula.syntax import is_name
from gas.errors import Path, Problem
from gas.loading import Content

_BINDINGS = {"kernel": "fight.kernel", "source": "owner"}


@frozen
class Formula:
    """`code(fight, owner, target, given)`. If `timed`, its value can change between events."""

    code: Callable[..., Any]
    timed: bool
    random: bool


class Formulas:
    """Compiles formulas against loaded content, and collects their problems."""

    def __init__(self, content: Content) -> None:
        self.content = content
        self.problems: dict[Problem, None] = {}
        self.build = Build(content.pack, Catalog(content.pack, content.tags, {}), self)
        declare_lookups(self.build)
        self._names: dict[str, Term] = {}

    def report(self, path: Path, message: str, between_keys: bool = False) -> None:
        self.problems[self.content._sources.problem(path, message)] = None

    def place(self, path: Path) -> str:
        return self.content._sources.place(path)

    def introduce(self, teams: Sequence[str], fighters: Mapping[str, Sequence[int]]) -> None:
        """Let formulas name teams and fighters. `fighters` gives the places of each in the cast."""
        names = {team: Term(f"fight.standing[{team!r}]", LIST) for team in teams}
        for name, places in fighters.items():
            codes = [f"fight.actors[{place}]" for place in places]
            several = Term(f"fight.still_in({tuple(places)!r})", LIST)
            names[name] = actor(codes[0]) if len(codes) == 1 else several
        self._names = {name: term for name, term in names.items() if is_name(name)}

    def _compile(
        self, path: Path, sees: str, write: Callable[[Writer], str], params: Sequence[str] = ()
    ) -> Formula:
        names = self._names | {"now": NOW}
        if sees != "fight":
            names |= {"owner": actor("owner"), "source": actor("source")}
            names |= {side: Term(f"fight.{side}[owner]", LIST) for side in ("allies", "enemies")}
        if sees == "target":
            names["target"] = actor("target")
        names |= {each: Term(f"given[{place}]", ANY) for place, each in enumerate(params)}
        signature = "fight, owner, target=None, given=()"
        w = Writer(self.build, path, "formula", signature, _BINDINGS, Scope(names, "owner"))
        code = w.finish(write(w))
        return Formula(code, bool(w.impurities - {RANDOM}), RANDOM in w.impurities)

    # `sees` is "fight", "owner" or "target": each has the names of those before it.

    def condition(self, path: Path, written: Any, sees: str, listed_as: str = "all") -> Formula:
        return self._compile(path, sees, lambda w: w.condition(path, written, listed_as))

    def number(self, path: Path, written: float | str, sees: str) -> Formula:
        return self._compile(path, sees, lambda w: w.number(path, written))

    def value(self, path: Path, written: Any, sees: str, params: Sequence[str] = ()) -> Formula:
        return self._compile(path, sees, lambda w: w.value(path, written), params)

    def target(self, path: Path, written: str) -> Formula:
        def write(w: Writer) -> str:
            with w.translating(path, written) as translator:
                term = translator.value(written)
                if term.kind not in (ACTOR, LIST, ANY):
                    raise FormulaError("a target is an actor or a list of actors")
                return term.code
            return "placeholder"

        return self._compile(path, "owner", write)
