"""Compiling priority lists: those of a pack, and those that a simulation writes in place."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from gas.definitions import Priority, PriorityList
from gas.engine.compiler.build import Build, Reporter
from gas.engine.compiler.catalog import Catalog
from gas.engine.compiler.writer import NOW, Writer, actor
from gas.engine.core.rules import Code
from gas.engine.formula.scope import ACTOR, ANY, LIST, RANDOM, FormulaError, Scope, Term
from gas.engine.priorities.rules import PriorityListRule, PriorityRule
from gas.errors import Path

_BINDINGS = {"owner": "this.owner", "source": "owner", "kernel": "owner._kernel"}
_SIDES = ("allies", "enemies")


def compile_priority_lists(build: Build) -> None:
    writer = ListWriter(build, {})
    for name, written in build.pack.priority_lists.items():
        path = ("priority_lists", name)
        target = (*path, "target"), written.target
        reaction = (*path, "reaction"), written.reaction
        rule = writer.compile(name, (*path, "priorities"), written.priorities, target, reaction)
        build.rules.priority_lists[name] = rule
        _check_paced(build, path, written, rule)


def _check_paced(build: Build, path: Path, written: PriorityList, rule: PriorityListRule) -> None:
    """Report a line that an actor would take again and again at one instant."""
    for place, line in enumerate(() if rule.reaction else rule.lines):
        ability = build.rules.abilities.get(line.name)
        if ability is None or line.test or written.target != "enemies":
            continue
        if not (ability.waits or ability.cooldowns or ability.costs or ability.has_requirements):
            fix = "give it a cooldown or a wait, or give the list a `reaction`"
            build.conflict((*path, "priorities", place), f"{line.name!r} takes no time; {fix}")


def list_writer(catalog: Catalog, reporter: Reporter, kinds: Mapping[str, str]) -> ListWriter:
    """For lists outside the pack's rules. Their formulas also read `kinds` from `agent.names`."""
    names = {name: Term(f"this.names[{name!r}]", kind) for name, kind in kinds.items()}
    return ListWriter(Build(catalog.pack, catalog, reporter), names)


class ListWriter:
    """`names` are further names for the formulas."""

    def __init__(self, build: Build, names: Mapping[str, Term]) -> None:
        self.build, self.rules = build, build.rules
        self.names = {
            **names,
            "now": NOW,
            "owner": actor("owner"),
            "source": actor("source"),
        }
        self.names |= {side: Term(f"this.living(this.{side})", LIST) for side in _SIDES}

    def compile(
        self,
        name: str,
        path: Path,
        lines: Sequence[str | Priority],
        target: tuple[Path, str],
        reaction: tuple[Path, float | str],
    ) -> PriorityListRule:
        aim, aim_reads = self._target(*target)
        compiled = [self._line((*path, n), each, aim, aim_reads) for n, each in enumerate(lines)]
        return PriorityListRule(name, tuple(compiled), aim, self._seconds(*reaction)[0])

    def _writer(self, path: Path, aimed: bool = False) -> Writer:
        names = self.names | ({"target": actor("target")} if aimed else {})
        params = "this, target" if aimed else "this"
        return Writer(
            self.build, path, "priority", params, _BINDINGS, Scope(names, "owner", watcher="this")
        )

    def _target(self, path: Path, written: str) -> tuple[Code, set[str]]:
        """The formula, and what it depends on that no watcher would notice."""
        w, code = self._writer(path), "placeholder"
        if written in _SIDES:  # Only the first counts, so the rest need not be watched.
            return w.finish(f"this.first_living(this.{written})"), set()
        with w.translating(path, written) as translator:
            term = translator.value(written)
            if term.kind not in (ACTOR, LIST, ANY):
                raise FormulaError("a target is an actor or a list of actors")
            code = term.code
        return w.finish(code), w.impurities

    def _seconds(self, path: Path, written: float | str) -> tuple[Code | None, set[str]]:
        if written == 0:
            return None, set()
        if not isinstance(written, str) and written < 0:
            self.build.report(path, f"expected 0 or more seconds, got {written:g}")
        w = self._writer(path)
        return w.finish(w.number(path, written)), w.impurities

    def _line(
        self, path: Path, written: str | Priority, target: Code, aim_reads: set[str]
    ) -> PriorityRule:
        if isinstance(written, str):
            is_press = written not in self.rules.abilities and written in self.rules.tags
            written = Priority(press=written) if is_press else Priority(ability=written)
        name = self._name(path, written)
        if written.target is not None:
            target, aim_reads = self._target((*path, "target"), written.target)
        hold, other_reads = self._seconds((*path, "hold"), written.hold)
        test, params, test_reads = None, None, set[str]()
        if written.if_ is not None:
            w = self._writer((*path, "if"), aimed=True)
            test, test_reads = w.finish(w.condition((*path, "if"), written.if_)), w.impurities
        ability = self.rules.abilities.get(name)
        if written.params or (ability and ability.signature.required):
            w = self._writer((*path, "params"), aimed=True)
            signature = ability.signature if ability else None
            params = w.finish(w.arguments((*path, "params"), signature, written.params))
            other_reads = other_reads | w.impurities
        chancy = RANDOM in test_reads
        timed = bool((aim_reads | test_reads) - {RANDOM}) and not chancy
        random = RANDOM in aim_reads | test_reads | other_reads
        return PriorityRule(name, target, test, params, hold, timed, random, chancy)

    def _name(self, path: Path, written: Priority) -> str:
        if (written.ability is None) == (written.press is None):
            self.build.report(path, "a priority has either `ability` or `press`")
        elif written.ability is not None:
            return self.build.named("ability", (*path, "ability"), written.ability) or ""
        elif written.press is not None:
            name = self.rules.tags.find(written.press) or written.press
            return name if self._is_command((*path, "press"), name, self.rules.commands) else ""
        return ""

    def _is_command(self, path: Path, name: str, known: Collection[str]) -> bool:
        if name not in known and not self.build.catalog.broken.get("commands"):
            self.build.report(path, self.build.catalog.unknown("command", name, known))
        return name in known
