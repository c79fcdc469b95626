"""The state of one compilation, and the checked look-ups that every part of it uses."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from types import CodeType
from typing import Protocol

from attrs import define

from gas import limits
from gas.definitions import Pack
from gas.definitions.keys import Parameterised, TagTest, Values
from gas.engine.compiler.catalog import Catalog
from gas.engine.compiler.helpers import HELPERS
from gas.engine.core.rules import Picker, Signature
from gas.engine.formula.code import Unit
from gas.engine.formula.scope import NUMBER, STANDARD_NAMES, FormulaError, Term
from gas.engine.formula.syntax import is_name
from gas.engine.formula.usage import UsageLog, Whose
from gas.engine.time.clocks import WORLD
from gas.errors import GasError, Path
from gas.tags import GameplayTagContainer, TagQuery


class TooLargeError(GasError):
    """Compiling was given up, and the reason has been reported."""


@define
class Hearer:
    """A trigger, or else something that keeps the event that it hears, such as a wait."""

    definition: Path | None = None  # that has the trigger
    parts: set[str] | None = None  # of the event that it uses. None: it needs the whole record.


class Reporter(Protocol):
    """Knows where in the files each path is."""

    def report(self, path: Path, message: str, between_keys: bool = False) -> None:
        """`between_keys` marks a problem that a misspelt key nearby could be the cause of."""

    def place(self, path: Path) -> str:
        """`file:line`."""


class Checking:
    """The context that `Build.checking` gives. Work goes on after a mistake in it."""

    __slots__ = ("build", "path", "written", "outer")

    def __init__(self, build: Build, path: Path, written: object) -> None:
        self.build, self.path, self.written = build, path, written

    def __enter__(self) -> None:
        catalog = self.build.catalog
        self.outer, catalog.reads = catalog.reads, []

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        build, written = self.build, self.written
        reads, build.catalog.reads = build.catalog.reads, self.outer
        if reads:
            build.usage.entries.append((self.path, tuple(reads), ()))
        if error is None or not isinstance(error, FormulaError):
            return False
        if error.args:
            quote = isinstance(written, str) and repr(written) not in str(error)
            build.report(self.path, f"{error}" + (f" (in {str(written)[:80]!r})" if quote else ""))
        return True


class Build:
    def __init__(self, pack: Pack, catalog: Catalog, reporter: Reporter) -> None:
        self.pack = pack
        self.catalog = catalog
        self.rules = catalog.rules
        self.report = reporter.report
        self.units: dict[Path, Unit] = {}
        # By the hook key of each event that some content listens to: all that listens there.
        self.heard: dict[str, list[Hearer]] = {}
        self.hears_built_in = False
        self.hears_any_event = False  # a game's own task may wait for any
        self.event_vars: dict[Signature, Values] = {}  # as written
        self.events_start_effects = False  # whether any event's own tasks might
        self.event_fields: dict[str, set[str]] = {}  # of each event and those below it
        self.channels: dict[str, dict[str, None]] = {}  # by attribute: those that effects use
        self.thresholds: set[str] = set()  # attributes that some effect's `is_steady` reads
        self.usage = UsageLog()
        self.read: defaultdict[Path, set[str]] = defaultdict(set)  # names, by definition
        self.read_live: defaultdict[Path, set[str]] = defaultdict(set)
        self.granted_by_tasks: set[str] = set()
        self.wait_names: set[str] = set()
        self.kept: dict[str, list[str]] = {}  # by ability: the values that a run holds
        self.commands_by_tag: dict[str, list[str]] = {}  # each tag's own, and those below it
        self.last: list[Callable[[], None]] = []  # work that needs all the above complete
        self._place = reporter.place
        self._nodes = 0
        self._code: dict[str, CodeType] = {}

    @cached_property
    def sibling_terms(self) -> dict[str, Term]:
        """How an attribute's formulas read the others."""
        names = (*self.catalog.attributes, *self.catalog.broken.get("attributes", ()))
        return {name: Term(f"values[{name!r}]", NUMBER, stored=True) for name in names}

    @cached_property
    def grantable(self) -> set[str]:
        """The abilities that some effect or task may grant."""
        effects = self.rules.effects.values()
        lent = {ability.name for effect in effects for ability, _, _ in effect.abilities}
        return lent | self.granted_by_tasks

    def spend(self, path: Path, nodes: int) -> None:
        """What is shared is written out at each use, so a small pack can be vast."""
        self._nodes += nodes
        if self._nodes > limits.PACK_NODES:
            message = f"written out in full, a pack may have at most {limits.PACK_NODES:,} parts"
            self.report(path, message)
            raise TooLargeError(message)

    def conflict(self, path: Path, message: str) -> None:
        self.report(path, message, True)

    def checking(self, path: Path, written: object = None) -> Checking:
        """Record the block's look-ups at `path`, and report a `FormulaError` from it there."""
        return Checking(self, path, written)

    def writes(self, path: Path, kind: str, name: str, whose: Whose | None = None) -> None:
        """Record what the formula or task at `path` gives a value to."""
        self.usage.entries.append((path, (), ((kind, name, whose),)))

    def unit(self, path: Path) -> Unit:
        if path not in self.units:
            self.units[path] = Unit(path, HELPERS, self._code, self._place)
        return self.units[path]

    def named(self, kind: str, path: Path, name: str) -> str | None:
        with self.checking(path):
            return self.catalog.named(kind, name)
        return None

    def attribute(self, path: Path, name: str) -> str | None:
        with self.checking(path):
            return self.catalog.attribute(name)
        return None

    def tag(self, path: Path, name: str) -> str | None:
        with self.checking(path):
            return self.catalog.tag(name)
        return None

    def tags(self, path: Path, names: Sequence[str]) -> tuple[str, ...]:
        if not names:
            return ()
        found = (self.tag((*path, index), name) for index, name in enumerate(names))
        return tuple(dict.fromkeys(filter(None, found)))

    def is_broken_event(self, tag: str) -> bool:
        broken = {self.rules.tags.find(name) for name in self.catalog.broken.get("events", ())}
        return not broken.isdisjoint(self.rules.tags.lineage[tag])

    def container(self, tags: Collection[str]) -> GameplayTagContainer:
        return GameplayTagContainer(self.rules.tags, tags) if tags else self.rules.no_tags

    def with_parents(self, tags: Iterable[str]) -> tuple[str, ...]:
        return tuple([each for tag in tags for each in self.rules.tags.lineage[tag]])

    def clock(self, path: Path, name: str | None) -> str | None:
        return name if name in (None, WORLD) else self.named("clock", path, str(name))

    def query(self, path: Path, written: TagTest, listed_as: str) -> TagQuery:
        """A query with its tags checked. `listed_as` is the part that a plain list stands for."""

        def items(path: Path, written: Sequence[str | TagQuery]) -> tuple[str | TagQuery, ...]:
            checked = (
                self.tag(at, item) if isinstance(item, str) else self.query(at, item, "")
                for index, item in enumerate(written)
                for at in [(*path, index)]
            )
            return tuple(filter(None, checked))

        if not isinstance(written, TagQuery):
            listed = items(path, written)
            return TagQuery(any=listed) if listed_as == "any" else TagQuery(all=listed)
        if not (written.all or written.none) and written.any is None:
            self.conflict(path, "a tag query needs `all`, `any` or `none`")
        return TagQuery(
            all=items((*path, "all"), written.all),
            any=None if written.any is None else items((*path, "any"), written.any),
            none=items((*path, "none"), written.none),
            exact=written.exact,
        )

    def picker(self, kind: str, path: Path, written: str | TagTest) -> Picker:
        """Picks effects or abilities, from a name, a tag, a list of these, or a tag query."""
        if isinstance(written, TagQuery):
            return Picker(frozenset(), self.query(path, written, ""))
        pickers = []
        for index, item in enumerate([written] if isinstance(written, str) else written):
            at = path if isinstance(written, str) else (*path, index)
            with self.checking(at):
                if isinstance(item, str):
                    pickers.append(self.catalog.picker(kind, item))
                else:
                    pickers.append(self.picker(kind, at, item))
        if len(pickers) == 1:
            return pickers[0]
        names = frozenset(name for picker in pickers for name in picker.names)
        return Picker(names, TagQuery(any=tuple(each.query for each in pickers if each.query)))

    def variable(self, path: Path, name: str, reserved: Collection[str] = STANDARD_NAMES) -> bool:
        """Check the name of a param, var or local."""
        if not is_name(name):
            self.report(path, f"{name!r} cannot be used in a formula; use letters, digits and _")
        elif name in reserved:
            self.report(path, f"{name!r} already has a meaning in formulas; choose another name")
        return is_name(name) and name not in reserved

    def signature(
        self,
        path: Path,
        kind: str,
        written: Parameterised,
        reserved: Collection[str] = STANDARD_NAMES,
    ) -> Signature:
        params, variables = written.params, written.vars
        if not (params or variables):
            return Signature(f"{kind} {path[1]!r}")
        for index, name in enumerate(params):
            if name in params[:index] or name in variables:
                self.report((*path, "params", index), f"{name!r} is declared twice")
        return Signature(
            f"{kind} {path[1]!r}",
            tuple(
                name
                for index, name in enumerate(params)
                if self.variable((*path, "params", index), name, reserved)
            ),
            tuple(
                name for name in variables if self.variable((*path, "vars", name), name, reserved)
            ),
        )
