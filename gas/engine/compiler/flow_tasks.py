"""The tasks that decide what runs next: groups, loops, waits, branches, and a game's own."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve, fields

from gas.definitions import AbilityTask, Number, Value, tasks
from gas.definitions.keys import file_key
from gas.engine.abilities.rules import WaitRule
from gas.engine.compiler import builtin_events
from gas.engine.compiler.choices import choose_tag, is_formula, possible_events
from gas.engine.compiler.task_list import TaskWriter, has_waits, writes
from gas.engine.compiler.wait_names import name_wait
from gas.engine.compiler.writer import Writer, number
from gas.engine.formula.scope import ACTOR, ANY, EVENT, LIST, NUMBER, TAG, Term
from gas.errors import Path


def _pauses(w: TaskWriter, body: tasks.Tasks) -> bool:
    return w.setting.branching and has_waits(body)


@writes(tasks.Group)
def _group(w: TaskWriter, path: Path, task: tasks.Group) -> None:
    if task.on is None:
        w.tasks((*path, "do"), task.do)
        return
    with w.binding(path, "target", w.subject(path, task), ACTOR, _pauses(w, task.do)):
        w.tasks((*path, "do"), task.do)


def _loop(
    w: TaskWriter,
    path: Path,
    task: tasks.Repeat | tasks.Each,
    limit: str | None,
    item: tuple[str, str, str] | None,
) -> None:
    """Write `task.do` in a loop of `limit` rounds. `item` is a name, its code, and its kind.

    The item's code reads the number of the round as `{round}`.
    """
    pauses = _pauses(w, task.do)
    counter_key = f"{w.place(path)} round"
    counter = f"branch.locals[{counter_key!r}]" if pauses else w.unit.fresh("round")

    def set_counter(value: str) -> None:
        w.line(f"branch.assign({counter_key!r}, {value})" if pauses else f"{counter} = {value}")

    def write_round(leave: str) -> None:
        w.at(path)
        set_counter(f"{counter} + 1.0")
        if limit is not None:
            w.line(f"if {counter} >= {limit}: {leave}")
        w.line("kernel.spend(1)")
        names = {}
        if item:
            name, code, kind = item
            code = code.replace("{round}", counter)
            names[name] = Term(code if pauses else w.keep(code, "item"), kind, stored=True)
        with w.looping(), w.scope.rebound(names):
            if (test := getattr(task, "while_", None)) is not None:
                w.line(f"if not {w.condition((*path, 'while'), test)}: {leave}")
            w.tasks((*path, "do"), task.do)

    set_counter("-1.0")
    if pauses:
        head, after = w.new_block(path), w.new_block(path)
        w.switch_to(head, head.name)
        write_round(f"return {after.name}")
        w.switch_to(after, head.name)
    else:
        with w.block("while True"):
            write_round("break")


@writes(tasks.Repeat)
def _repeat(w: TaskWriter, path: Path, task: tasks.Repeat) -> None:
    w.no_subject(path, task)
    named = task.as_ is not None and w.build.variable((*path, "as"), task.as_)
    item = (str(task.as_), "{round}", NUMBER) if named else None
    if task.repeat is True:
        _loop(w, path, task, None, item)
        return
    if named:
        w.build.writes((*path, "repeat"), "variable", str(task.as_))
    times = f"floor({w.number((*path, 'repeat'), task.repeat)})"
    with w.binding(path, "_times", times, NUMBER, _pauses(w, task.do)):
        _loop(w, path, task, w.scope.names["_times"].code, item)


@writes(tasks.Each)
def _each(w: TaskWriter, path: Path, task: tasks.Each) -> None:
    w.no_subject(path, task)
    over_actors = task.as_ == "target"
    if not over_actors and not w.build.variable((*path, "as"), task.as_):
        return
    w.build.writes((*path, "each"), "variable", task.as_)
    listed = w.formula((*path, "each"), task.each, LIST).code
    with w.binding(path, "_items", listed, LIST, _pauses(w, task.do)):
        items = w.scope.names["_items"].code
        code = f"{items}[int({{round}})]"
        item = (task.as_, f"as_actor({code})", ACTOR) if over_actors else (task.as_, code, ANY)
        _loop(w, path, task, f"len({items})", item)


def _test(w: TaskWriter, path: Path, params: str, inner: Term | None) -> Writer:
    """A writer for a wait's own condition: live, or else about the event `inner`."""
    scope = w.scope.plus(event=inner) if inner else w.scope.watching("pause")
    return Writer(
        w.build, path, str(path[-1]), f"this, branch, {params}", w.bindings, scope, w.unit
    )


@writes(tasks.Wait)
def _wait(w: TaskWriter, path: Path, task: tasks.Wait) -> None:
    build, at = w.build, (*path, "wait")
    table = isinstance(task.wait, tasks.WaitFor)
    wanted = task.wait if isinstance(task.wait, tasks.WaitFor) else tasks.WaitFor(time=task.wait)
    if task.wait == "release" and "release" not in w.scope.names:
        build.report(at, "text is a formula for seconds; write wait = { release = true }")
        wanted = tasks.WaitFor(release=True)
    elif isinstance(task.wait, str) and "." in task.wait and task.wait in build.rules.tags:
        event = f'{{ event = "{task.wait}" }}'
        build.report(at, f"text is a formula for seconds; write wait = {event}, or use `until`")
        wanted = tasks.WaitFor(event=task.wait)
    if (wanted.time, wanted.event, wanted.until) == (None,) * 3 and not (
        wanted.release or wanted.target
    ):
        build.conflict(at, "a wait needs `time`, `event`, `until`, `release` or `target`")
    rule, after = w.wait_rule(path)
    rule.release, rule.target = wanted.release, wanted.target
    if wanted.name is not None:
        name_wait(w, path, rule, wanted.name)
    if wanted.clock is not None:
        rule.clock = build.clock((*at, "clock"), wanted.clock)
    subject, seconds = w.subject(path, task, "owner"), None
    if wanted.time is not None:
        term = w.formula((*at, "time") if table else at, wanted.time)
        if isinstance(term.constant, float) and term.constant < 0:
            build.report(at, f"a wait cannot be negative, got {term.constant:g}")
        seconds = w.keep(term.code)
    if wanted.until is not None:
        test = _test(w, (*at, "until"), "pause", None)
        test.scope.names["_subject"] = Term("pause.subject", ACTOR)
        rule.until = test.finish(test.condition((*at, "until"), wanted.until, about="_subject"))
    if wanted.event is not None:
        _wait_for_event(w, path, rule, wanted)
    elif wanted.where is not None or wanted.as_ != "target":
        build.conflict(at, "`where` and `as` need an `event`")
    if wanted.target:
        w.scope.names["targets"] = Term("this.vars.get('targets', ())", LIST, stored=True)
    w.at(path)
    w.switch_to(after, f"wait(branch, {w.ref(rule, 'wait')}, {subject}, {seconds})")
    after_pause(w)


def _wait_for_event(w: TaskWriter, path: Path, rule: WaitRule, wanted: tasks.WaitFor) -> None:
    """For an event that a formula gives, the wait hears all that it might be, and then filters."""
    build, at, events, chosen = w.build, (*path, "wait"), wanted.event or (), None
    if isinstance(events, str) and is_formula(w, events, build.rules.tags):
        key = f"{w.place(path)} event"
        w.line(f"branch.assign({key!r}, {choose_tag(w, (*at, 'event'), events)})")
        chosen = f"holds(event.tag, branch.locals[{key!r}])"
        events = possible_events(build, events)
    rule.keys, heard = builtin_events.listen(build, (*at, "event"), events, "after", wanted.as_)
    rule.worldwide = wanted.as_ == "world"
    kept = {name: evolve(term, assign=None) for name, term in heard.items()}
    w.scope.event_fields = w.scope.event_fields | kept
    w.scope.names["event"] = Term("branch.locals.get('event')", EVENT)
    if wanted.where is not None or chosen:
        test = _test(w, (*at, "where"), "event", Term("event", EVENT))
        where = None if wanted.where is None else test.condition((*at, "where"), wanted.where)
        rule.where = test.finish(" and ".join(filter(None, (chosen, where))))


def after_pause(w: TaskWriter) -> None:
    w.scope.names["woke"] = Term("branch.locals['woke']", TAG, stored=True)
    w.scope.names["waited"] = number("branch.locals['waited']")


def _fork(w: TaskWriter, path: Path, task: AbilityTask, lists: Sequence[tasks.Tasks]) -> None:
    w.no_subject(path, task)
    rule, after = w.wait_rule(path)
    rule.race = isinstance(task, tasks.Race)
    starts = [w.new_block(path) for _ in lists]
    names = "".join(f"{start.name}, " for start in starts)
    leaving = f"fork(branch, {w.ref(rule, 'wait')}, ({names}))"
    for index, (start, branch) in enumerate(zip(starts, lists, strict=True)):
        w.switch_to(start, leaving)
        w.tasks((*path, task.task_key(), index), branch)
        leaving = "branch.finish()"
    w.switch_to(after, leaving)


@writes(tasks.Parallel)
def _parallel(w: TaskWriter, path: Path, task: tasks.Parallel) -> None:
    _fork(w, path, task, task.parallel)


@writes(tasks.Race)
def _race(w: TaskWriter, path: Path, task: tasks.Race) -> None:
    _fork(w, path, task, task.race)


@writes(AbilityTask)
def _games_own(w: TaskWriter, path: Path, task: AbilityTask) -> None:
    items = []
    for field in fields(type(task))[len(fields(AbilityTask)) :]:
        written, at = getattr(task, field.name), (*path, file_key(field))
        if field.type in (Number, Number | None, Value, Value | None) and written is not None:
            numeric = field.type in (Number, Number | None)
            code = w.keep(w.number(at, written) if numeric else w.value(at, written))
            w.build.writes(at, "param", field.name)
            items.append(f"{field.alias!r}: {code}")
    level = w.scope.names["level"].code if "level" in w.scope.names else "1.0"
    context = (
        f"TaskContext({w.scope.names['owner'].code}, source, {w.subject(path, task)}, {level})"
    )
    arguments = f"{{{', '.join(items)}}}, {context}"
    w.at(path)
    if task.waits:
        rule, after = w.wait_rule(path)
        rule.task = task
        w.build.hears_any_event = True
        w.switch_to(after, f"run_waiting_task(branch, {w.ref(rule, 'wait')}, {arguments})")
    else:
        w.line(f"if not kernel.causes.rehearsing: run_task({w.ref(task, 'task')}, {arguments})")
    w.settle()
