"""Loading: the one checked, immutable result that worlds are made from."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from copy import deepcopy
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import TypeVar

from attrs import evolve

from gas import limits
from gas.definitions import AbilityTask, Actor, GameplayAbility, GameplayEffect, Pack
from gas.definitions.keys import Display
from gas.engine.compiler import compile_pack
from gas.engine.compiler.build import TooLargeError
from gas.engine.compiler.standalone import FormulaCompiler
from gas.engine.core.rules import Names
from gas.engine.formula.lookups import CurveFunction, Table
from gas.engine.formula.usage import Usage
from gas.engine.tooltips.compiling import compile_tooltips
from gas.errors import ContentError, GasError, Problem, dotted, shown, unknown
from gas.errors import Path as Place
from gas.loading.bulk import in_bulk
from gas.loading.digest import NOT_RULES, rules_digest
from gas.loading.display import check_displays, displays_by_name
from gas.loading.documents import SKIPPED_FILE, Document, Plain, from_data, parse_toml, plain_text
from gas.loading.files import check_size, find_files, read_file, why_skipped
from gas.loading.formats.merging import INTERPOLATIONS, fit_together
from gas.loading.packs import structure_pack
from gas.loading.sources import Sources
from gas.loading.structure import checked_tasks, structurer
from gas.tags import TagRegistry

T = TypeVar("T")
Source = str | os.PathLike[str] | Mapping[str, object] | Pack
OwnTasks = Iterable[type[AbilityTask]]

_MOST_COMPILED_AT_LOAD = 2_000  # effects and abilities, which take about a second
_IN_SHEETS = re.compile("unknown (?:table|curve|actor|effect|ability|attribute set|definition)")


class Content:
    """Checked and compiled rules. Any number of worlds can share one, and it can be pickled."""

    def __init__(
        self,
        documents: Sequence[Document],
        tasks: OwnTasks = (),
        unread: Sequence[Problem] = (),
        skipped: Sequence[Path] = (),
    ) -> None:
        """`unread` has the problems of files that could not be read, and `skipped` workbooks."""
        self._tasks = checked_tasks(tasks)
        self._sources = sources = Sources(documents)
        self._pack, broken = structure_pack(sources, structurer(self._tasks))
        check_displays(self._pack, sources)
        with suppress(TooLargeError):
            self._compiled = compile_pack(self._pack, broken, sources)
            compile_tooltips(self._compiled.rules, self._compiled.formulas, sources)
        # With a file unread, a name that seems unknown may well be in it.
        found = [
            each for each in sources.problems.values() if not (unread and _is_unknown_name(each))
        ]
        if unread or found:
            found = [_with_skipped(each, skipped) for each in found]
            problems = sorted([*unread, *found], key=lambda each: (each.file, each.line or 0))
            raise ContentError(problems[: limits.PROBLEMS])
        self._warnings = [each for document in documents for each in document.warnings]
        self._warnings += [
            (SKIPPED_FILE, Problem(str(file), None, (), why_skipped(file))) for file in skipped
        ]
        self._rules = self._compiled.rules
        self._curves = _by_name("curve", self._compiled.curves)
        self._tables = _by_name("table", self._compiled.tables)
        self._effects = _by_name("effect", self._pack.effects)
        self._abilities = _by_name("ability", self._pack.abilities)
        self._actors = _by_name("actor", self._pack.actors)
        if len(self._effects) + len(self._abilities) <= _MOST_COMPILED_AT_LOAD:
            self.compile_all()

    @property
    def pack(self) -> Pack:
        """Every definition, with `extends` resolved."""
        return self._pack

    @property
    def tags(self) -> TagRegistry:
        """The declared tags, with their implied parents."""
        return self._rules.tags

    @property
    def curves(self) -> Mapping[str, CurveFunction]:
        """Each curve by name, to call with x."""
        return self._curves

    @property
    def tables(self) -> Mapping[str, Table]:
        """Each table by name, to call with one key for each level."""
        return self._tables

    @property
    def effects(self) -> Mapping[str, GameplayEffect]:
        """The definition of each effect, by name."""
        return self._effects

    @property
    def abilities(self) -> Mapping[str, GameplayAbility]:
        """The definition of each ability, by name."""
        return self._abilities

    @property
    def actors(self) -> Mapping[str, Actor]:
        """The definition of each kind of actor, by name."""
        return self._actors

    @cached_property
    def digest(self) -> str:
        """Text that is equal for equal rules. Descriptions and display data do not count."""
        return rules_digest(self._pack, self.tags)

    @property
    def tasks(self) -> tuple[type[AbilityTask], ...]:
        """The game's own task classes that it was loaded with."""
        return self._tasks

    @property
    def formulas(self) -> FormulaCompiler:
        """For tools: compiles further formulas against these rules."""
        return self._compiled.formulas

    @property
    def usage(self) -> Mapping[Place, Usage]:
        """For tools: what each part of the rules reads and writes."""
        return self._compiled.usage

    def display(self, name: str) -> Display:
        """The `display` table of a definition or an attribute. It is empty if there is none.

        Where two share a name, put the section first: `"effects.burn"`, `"attributes.Health"`.
        """
        return self._displays[name if isinstance(name, str) else shown(name)]

    def renamed(self, name: str) -> str:
        """What `[redirects]` leads an old name to, for names that your game has stored itself.

        A name with no redirect comes back as it is, and so does one that has been used again.
        """
        if not isinstance(name, str):
            raise GasError(f"a name must be text, not {shown(name)}")
        rules = self._rules
        return name if name in rules.actors else rules.renamed(name, rules.words)

    @cached_property
    def _displays(self) -> Mapping[str, Display]:
        return _by_name("name", displays_by_name(self._pack))

    @property
    def warnings(self) -> Sequence[tuple[str, Problem]]:
        """For tools: what was repaired or skipped in the files, each with its `gas check` code."""
        return self._warnings

    def position(self, place: Place) -> tuple[str, int | None]:
        """For tools: the file and line at which a part of the pack was written."""
        return self._sources.position(place)

    def problem(self, place: Place, message: str) -> Problem:
        """For tools: a mistake that was found after loading, with its file and line."""
        return self._sources.problem(place, message)

    def to_data(self) -> dict[str, dict[str, Plain]]:
        """The rules as plain data, which `gas.load` reads. Tests and file names are left out."""
        sections = self._sources.written.items()
        return deepcopy({name: each for name, each in sections if each and name not in NOT_RULES})

    def compile_all(self) -> None:
        """Compile now what would otherwise be compiled on first use, in the middle of a fight.

        Loading does this itself, unless the pack has more than 2,000 effects and abilities.
        """
        with in_bulk():
            for unit in self._compiled.units.values():
                unit.compile_all()

    def generated_code(self, name: str) -> str:
        """The Python that a definition was compiled to: `generated_code("effects.burn")`."""
        units = {dotted(path): unit for path, unit in self._compiled.units.items()}
        if not isinstance(name, str) or name not in units:
            raise GasError(unknown("definition", name, units))
        return "\n\n".join(units[name].sources())

    def __reduce__(self) -> tuple[object, ...]:
        return Content, (self._sources.documents, self._tasks)

    def __repr__(self) -> str:
        counts = (
            f"{len(getattr(self, each))} {each}" for each in ("effects", "abilities", "actors")
        )
        return f"<Content: {len(self.tags)} tags, {', '.join(counts)}>"


def _by_name(kind: str, items: Mapping[str, T]) -> Mapping[str, T]:
    names: Names[T] = Names(kind)
    names.update(items)
    return MappingProxyType(names)


def checked_content(content: object) -> Content:
    if not isinstance(content, Content):
        raise GasError(f"expected the result of gas.load, got {shown(content)}")
    return content


def _is_unknown_name(problem: Problem) -> bool:
    structural = ("unknown key", "unknown section", "unknown task", "unknown value")
    return problem.message.startswith("unknown ") and not problem.message.startswith(structural)


def _with_skipped(problem: Problem, workbooks: Sequence[Path]) -> Problem:
    """A name that a sheet could define may be in a workbook that was not read."""
    if not (workbooks and _IN_SHEETS.match(problem.message)):
        return problem
    named = (each for each in workbooks if repr(each.stem).lower() in problem.message.lower())
    return evolve(problem, message=f"{problem.message}; {why_skipped(next(named, workbooks[0]))}")


@in_bulk()
def load(*sources: Source, tasks: OwnTasks = (), interpolation: str = "linear") -> Content:
    """Merge folders, files, dicts and `Pack`s. `tasks` are the game's own `AbilityTask` classes.

    `interpolation` is for curve tables whose file name does not choose one.
    Raises `ContentError` with every problem.
    """
    if not isinstance(interpolation, str) or interpolation not in INTERPOLATIONS:
        raise GasError(unknown("interpolation", interpolation, INTERPOLATIONS))
    if not sources:
        raise GasError("load needs at least one folder, file, dict or Pack")
    documents: list[Document] = []
    unread: list[Problem] = []
    seen: set[Path] = set()
    workbooks: list[Path] = []
    for source in sources:
        with _collecting(unread):
            if isinstance(source, Mapping | Pack):
                documents.append(from_data(f"<data {len(documents) + 1}>", source))
            else:
                workbooks += _read_pack(_as_path(source), seen, documents, unread)
    skipped = [each for each in workbooks if Path(os.path.realpath(each)) not in seen]
    return Content(fit_together(documents, interpolation), tasks, unread, skipped)


@contextmanager
def _collecting(problems: list[Problem]) -> Iterator[None]:
    """One unreadable file does not hide the problems of the others."""
    try:
        yield
    except ContentError as error:
        problems += error.problems


def _as_path(source: object) -> Path:
    if not isinstance(source, str | os.PathLike) or not re.fullmatch("[^\n\0]+", str(source)):
        hint = "; for TOML text use gas.loads" if isinstance(source, str) and source else ""
        hint = "; pass each as its own argument" if isinstance(source, list | tuple) else hint
        raise GasError(f"expected a folder, file, dict or Pack, got {shown(source)}{hint}")
    return Path(source)


def _read_pack(
    pack: Path, seen: set[Path], documents: list[Document], unread: list[Problem]
) -> list[Path]:
    """Add to the documents and problems, and return the workbooks that were passed over."""
    files, workbooks = find_files(pack)
    check_size(pack, files)
    for file in files:
        if (real := Path(os.path.realpath(file))) not in seen:
            seen.add(real)
            with _collecting(unread):
                documents += read_file(file, pack)
    return workbooks


def loads(*texts: str, tasks: OwnTasks = ()) -> Content:
    """As `load`, from TOML text."""
    if not texts or not all(isinstance(text, str) for text in texts):
        raise GasError("loads needs TOML text; for files and dicts use gas.load")
    names = ["<text>"] if len(texts) == 1 else [f"<text {n + 1}>" for n in range(len(texts))]
    documents: list[Document] = []
    unread: list[Problem] = []
    for name, text in zip(names, texts, strict=True):
        with _collecting(unread):
            documents.append(parse_toml(name, plain_text(text)))
    return Content(documents, tasks, unread)
