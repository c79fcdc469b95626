"""Writing a task list: the walk, conditions, and the blocks that waits split it into."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

from attrs import define

from gas.definitions import AbilityTask
from gas.definitions import tasks as d
from gas.definitions.tasks import Tasks
from gas.engine.abilities.rules import AbilityRule, WaitRule
from gas.engine.compiler.assignments import write_assignment
from gas.engine.compiler.writer import SETTLE, Writer, held, local
from gas.engine.core.kernel import CROWD
from gas.engine.core.rules import Code
from gas.engine.formula.code import Function
from gas.engine.formula.deferred import Holder, held_by
from gas.engine.formula.scope import Scope, Term
from gas.engine.formula.translate import needs_actor
from gas.errors import Path, dotted

Emitter = Callable[["TaskWriter", Path, Any], None]
E = TypeVar("E", bound=Emitter)

_START_NO_EFFECTS = (
    *(d.Group, d.Repeat, d.Each, d.Wait, d.Parallel, d.Race, d.Finish),
    *(d.Emit, d.PlayCue, d.Remove, d.Retime, d.Cancel, d.Commit),
)

EMITTERS: dict[type[AbilityTask], Emitter] = {}


def writes(kind: type[AbilityTask]) -> Callable[[E], E]:
    """Register the function that writes the code of a kind of task."""

    def register(emitter: E) -> E:
        EMITTERS[kind] = emitter
        return emitter

    return register


def _with_inner(tasks: Tasks) -> Iterator[str | AbilityTask]:
    for task in tasks:
        yield task
        if not isinstance(task, str):
            branches = (*getattr(task, "parallel", ()), *getattr(task, "race", ()))
            for inner in (task.else_, getattr(task, "do", ()), *branches):
                if inner and isinstance(inner, tuple):
                    yield from _with_inner(inner)


def walk(tasks: Tasks) -> Iterator[AbilityTask]:
    """Every task in a list, and in the lists inside it."""
    return (task for task in _with_inner(tasks) if not isinstance(task, str))


def may_start_effects(task: AbilityTask) -> bool:
    """Whether a task might apply an effect, other than through an event or the tasks inside it."""
    return not isinstance(task, _START_NO_EFFECTS)


def has_waits(tasks: Tasks) -> bool:
    return any(task.waits for task in walk(tasks))


def kept_in(scope: Scope) -> dict[str, Term]:
    """The params, vars and locals that a run itself holds."""
    return {name: term for name, term in scope.names.items() if term.code.startswith("this.vars")}


@define
class Setting:
    """Where a task list runs, which decides the tasks that it may hold."""

    tags: str  # code for the tags that its events and cues carry
    this: str | None = None  # what `this` is: an "effect" or an "ability"
    parent: str | None = None  # code for what bound effects end with
    ability: AbilityRule | None = None
    main: bool = False  # the ability's own `tasks`: locals last, and it stops with the run
    branching: bool = False  # it has waits, so it is written as blocks
    ending: bool = False  # an `on_end`
    cancels_event: bool = False


class TaskWriter(Writer):
    setting: Setting
    changes_world = False
    _starts_effects = False  # whether the function being written can start a lasting effect
    _looping = False
    _applied: str | None = None

    def applies(self, effect: str) -> None:
        """Mark this function as the one that applies `effect`."""
        self._applied = effect

    def raises_events(self) -> None:
        self.changes_world = True
        self._starts_effects |= self.build.events_start_effects

    def finish(self, result: str | None = None, holder: Holder | None = None) -> Code:
        """End the function, with the lines that credit what it does to its effect or ability."""
        function = self.function
        if result is not None:
            self.line(f"return {result}")
        call = f"{function.name}, {function.params.replace('=None', '')}"
        if self._applied:
            untracked = f"is_untracked({function.name}, owner, source)"
            again = f"tracked_application({self.ref(self._applied, 'name')}, {call})"
            function.begin_with(f"if kernel.causes.tracking and {untracked}: return {again}")
        elif self.changes_world and function.params.partition(",")[0] == "this":
            if self._starts_effects:
                origin = "this.rule, owner" if self.setting.ability else "this.ability, this.caster"
                function.always_end_with("kernel.causes.cast = outer_cast")
                function.begin_with(f"kernel.causes.cast = {origin}")
                function.begin_with("outer_cast = kernel.causes.cast")
            untracked, again = "kernel.causes.running is not this", f"tracked(this, {call})"
            function.begin_with(f"if kernel.causes.tracking and {untracked}: return {again}")
        self._starts_effects = False
        return super().finish(None, holder)

    def charge(self, count: int) -> None:
        """Make a long list cost steps, so that a loop through it is stopped soon enough."""
        if count >= CROWD:
            self.line(f"kernel.spend({count // CROWD})")

    def tasks(self, path: Path, tasks: Tasks) -> None:
        self.changes_world = True
        self.charge(len([*_with_inner(tasks)]))
        for index, task in enumerate(tasks):
            if isinstance(task, str):
                write_assignment(self, (*path, index), task)
            else:
                self._task((*path, index), task)

    def hook(self, path: Path, tasks: Tasks, setting: Setting) -> None:
        """Write a list that starts part-way through a change, once that change has taken hold."""
        self.setting = setting
        if tasks:
            self.line(SETTLE)
            self.tasks(path, tasks)

    def _task(self, path: Path, task: AbilityTask) -> None:
        if task.waits and not self.setting.branching:
            self.build.report(path, f"only an ability's `tasks` can `{task.task_key()}`")
            return
        self.at(path)
        if task.if_ is None:
            if task.else_:
                self.build.conflict((*path, "else"), "`else` needs an `if`")
            self._write(path, task)
            return
        about = "target" if task.on is None else "_subject"
        with self.scope.rebound({"_subject": self._subject_term(path, task)} if task.on else {}):
            test = self.condition((*path, "if"), task.if_, about=about)
        if not (self.setting.branching and has_waits([task])):
            with self.block(f"if {test}"):
                self._write(path, task)
            if task.else_:
                with self.block("else"):
                    self.tasks((*path, "else"), task.else_)
            return
        otherwise, after = self.new_block(path), self.new_block(path)
        self.line(f"if not {test}: return {otherwise.name}")
        self._write(path, task)
        self.switch_to(otherwise, after.name)
        self.tasks((*path, "else"), task.else_)
        self.switch_to(after, after.name)

    def _write(self, path: Path, task: AbilityTask) -> None:
        self._starts_effects |= may_start_effects(task)
        EMITTERS.get(type(task), EMITTERS[AbilityTask])(self, path, task)

    def _subject_term(self, path: Path, task: AbilityTask) -> Term:
        return self.formula((*path, "on"), task.on or "target", "actor")

    def subject(self, path: Path, task: AbilityTask, default: str = "target") -> str:
        """A name for the actor that a task acts on."""
        return self.keep(self.actor((*path, "on"), task.on, default), "subject")

    def no_subject(self, path: Path, task: AbilityTask) -> None:
        if task.on is not None:
            self.build.report((*path, "on"), f"this `{task.task_key()}` acts on no other actor")

    def source(self, path: Path, written: str | None) -> str:
        return self.actor((*path, "source"), written, "source")

    def nested(self, path: Path, statement: str) -> None:
        """Write a call that may run other content, counting it against the budget."""
        self.at(path)
        self.function.nested_line(statement)

    def settle(self) -> None:
        """Let a change take hold before the next task, which may find its run has ended."""
        self.line(SETTLE)
        if self.setting.main:
            self.line(f"if not {'branch' if self.setting.branching else 'this'}.state: return")

    def assignable(self, path: Path, name: str) -> Term | None:
        """The local, param or var of this name. A new name becomes a local."""
        names = self.scope.names
        if not self.scope.defines(name):
            if name in self.build.catalog.attributes:
                self.build.report(path, needs_actor(name, names))
                return None
            if not self.build.variable(path, name):
                return None
            names[name] = held(name) if self.setting.main else local(name)
            names[name].is_float = not (self.setting.main or self._looping)
        if names[name].assign is None:
            self.build.report(path, f"{name!r} cannot be assigned")
            return None
        return names[name]

    def note_assignment(self, name: str, number: bool) -> None:
        """Locals that hold only numbers need no check when they are read."""
        self.scope.names[name].is_float &= number

    @contextmanager
    def looping(self) -> Iterator[None]:
        """In a loop, a later task may change a local before an earlier one reads it again."""
        outer, self._looping = self._looping, True
        for term in self.scope.names.values():
            term.is_float = False
        yield
        self._looping = outer

    def store(self, path: Path, name: str, code: str) -> None:
        term = self.assignable(path, name)
        if term and term.assign:
            self.build.writes(path, "variable", name)
            self.note_assignment(name, False)
            self.line(term.assign(code))

    @contextmanager
    def binding(self, path: Path, name: str, code: str, kind: str, lasts: bool) -> Iterator[None]:
        """Make `name` mean `code` for the tasks inside. `lasts` keeps it across their waits."""
        if lasts:
            key = f"{self.place(path)} {name}"
            self.line(f"branch.assign({key!r}, {code})")
            code = f"branch.locals[{key!r}]"
        else:
            code = self.keep(code)
        with self.scope.rebound({name: Term(code, kind, stored=True)}):
            yield

    def place(self, path: Path) -> str:
        """A task's place within its ability, which is how state refers to it."""
        return dotted(path[2:])

    def new_block(self, path: Path) -> Function:
        return Function(self.unit.fresh("block"), "this, branch", self.bindings, path)

    def switch_to(self, block: Function, leaving: str | None) -> None:
        """End the current block by returning `leaving`, and go on writing in `block`."""
        self.finish(leaving, self.setting.ability)
        self.function, self.line = block, block.line

    def wait_rule(self, path: Path) -> tuple[WaitRule, Function]:
        """A place to pause, and the block that comes after it."""
        ability = self.setting.ability
        assert ability
        rule = ability.waits[self.place(path)] = WaitRule(self.place(path), clock=ability.clock)
        after, namespace = self.new_block(path), self.unit.namespace

        def find_block() -> None:
            rule.resume = held_by(rule, cast(Code, namespace.get(after.name)))

        self.build.last.append(find_block)
        return rule, after

    def body(self, path: Path, tasks: Tasks, setting: Setting) -> Code:
        """Write an ability's own tasks, and give the function that starts them."""
        self.setting, first = setting, self.function.name
        self.tasks(path, tasks)
        if setting.branching:
            self.line("branch.finish()")
        self.finish(None, setting.ability)
        return cast(Code, self.unit.namespace.get(first, bool))
