"""Compiling a simulation's formulas, and giving them the names that they read."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from gas.definitions.keys import Condition
from gas.engine.compiler.priority_lists import ListWriter, list_writer
from gas.engine.compiler.standalone import CompiledFormula
from gas.engine.formula.scope import ACTOR, ANY, LIST, NUMBER, FormulaError
from gas.engine.formula.syntax import is_name
from gas.errors import Path, Problem
from gas.loading import Content
from gas.loading.sources import sources_of

_OF_A_FIGHTER = {"owner": ACTOR, "source": ACTOR, "allies": LIST, "enemies": LIST}


class Names(dict[str, object]):
    """The values of a formula's names. Those that it lacks are looked up in `outer`."""

    def __init__(self, outer: Mapping[str, object], own: Mapping[str, object]) -> None:
        super().__init__(own)
        self._outer = outer

    def __missing__(self, name: str) -> object:
        return self._outer[name]


class Formulas:
    """Compiles formulas against loaded content, and collects their problems.

    A formula that is `about_fighter` can also read `owner`, `allies` and `enemies`.
    """

    def __init__(self, content: Content) -> None:
        self.content = content
        self.problems: dict[Problem, None] = {}
        self.vocabulary = content.formulas.vocabulary()
        self._kinds: dict[str, str] = {}

    def report(self, path: Path, message: str, between_keys: bool = False) -> None:
        self.problems[self.content.problem(path, message)] = None

    def place(self, path: Path) -> str:
        return sources_of(self.content).place(path)

    def exists(self, path: Path, kind: str, name: str, known: Collection[str]) -> bool:
        if name not in known:
            self.report(path, self.vocabulary.unknown(kind, name, known))
        return name in known

    def introduce(self, teams: Sequence[str], fighters: Mapping[str, Sequence[int]]) -> None:
        """Let formulas name teams and fighters. `fighters` gives the places of each in the cast."""
        kinds = dict.fromkeys(teams, LIST)
        kinds |= {name: ACTOR if len(places) == 1 else LIST for name, places in fighters.items()}
        self._kinds = {
            name: kind for name, kind in kinds.items() if is_name(name) and name != "now"
        }

    def lists(self) -> ListWriter:
        return list_writer(self.vocabulary, self, self._kinds)

    def condition(
        self, path: Path, written: Condition, about_fighter: bool = False, listed_as: str = "all"
    ) -> CompiledFormula:
        return self._compile(path, written, ANY, _OF_A_FIGHTER if about_fighter else {}, listed_as)

    def number(
        self, path: Path, written: float | str, about_fighter: bool = False
    ) -> CompiledFormula:
        return self._compile(path, written, NUMBER, _OF_A_FIGHTER if about_fighter else {})

    def stand_in(self, path: Path, written: float | str, params: Sequence[str]) -> CompiledFormula:
        return self._compile(path, written, ANY, _OF_A_FIGHTER | dict.fromkeys(params, ANY))

    def _compile(
        self,
        path: Path,
        written: Condition | float,
        wanted: str,
        names: Mapping[str, str],
        listed_as: str | None = None,
    ) -> CompiledFormula:
        compiler, kinds = self.content.formulas, {**self._kinds, **names}
        try:
            return compiler.compile(written, kinds, wanted, path=path, listed_as=listed_as)
        except FormulaError as error:
            self.report(path, str(error))
            return compiler.compile(False, {})
