"""Checking montages, and the tasks that play them. Each is compiled into the ability that does."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

from attrs import evolve

from gas import limits
from gas.definitions import Montage, Window, tasks
from gas.engine.abilities.rules import AbilityRule, WaitRule
from gas.engine.actions.rules import MontageRule, NotifyRule, SectionRule, WindowRule
from gas.engine.actions.timeline import Frames, position
from gas.engine.compiler.build import Build
from gas.engine.compiler.choices import is_formula
from gas.engine.compiler.commands import commands_under
from gas.engine.compiler.flow_tasks import after_pause
from gas.engine.compiler.task_list import TaskWriter, kept_in, writes
from gas.engine.compiler.writer import actor
from gas.engine.core.rules import Code, Names, Signature
from gas.engine.effects.rules import EffectRule
from gas.engine.formula.deferred import held_by
from gas.engine.formula.functions import quoted_answers
from gas.engine.formula.scope import LIST, TAG, Term
from gas.engine.formula.syntax import parse_expression
from gas.errors import Path


def check_montages(build: Build) -> None:
    """What can be checked without an ability."""
    for name, written in build.pack.montages.items():
        path = ("montages", name)
        known = build.rules.montage_parts
        known["window"].update(dict.fromkeys(each.name for each in written.windows))
        known["notify"].update(dict.fromkeys(each.name for each in written.notifies))
        known["section"].update(dict.fromkeys(each.name for each in written.sections))
        for key in ("length", "fps"):
            if (value := getattr(written, key)) is not None and value <= 0:
                build.report((*path, key), f"`{key}` must be above zero, got {value:g}")
        for index, window in enumerate(written.windows):
            if window.frames is not None:
                _check_span(build, (*path, "windows", index), "window", window.frames, written)
            _window(build, (*path, "windows", index), window, index)
            if window.hits is not None and not window.on_hit:
                build.conflict((*path, "windows", index, "hits"), "`hits` needs `on_hit` tasks")
        for index, notify in enumerate(written.notifies):
            at = (*path, "notifies", index, "frame")
            _check_inside(build, at, notify.frame, written)
            _check_reached(build, at, notify.frame, written)
        _check_sections(build, path, written)
        timed = [each is not None for each in _frames(written)]
        if written.length is None and not written.sections and timed and all(timed):
            build.conflict(path, "a montage whose frames are all given needs a `length`")


def _check_inside(build: Build, path: Path, frame: object, montage: Montage) -> None:
    length = math.inf if montage.length is None else montage.length
    if isinstance(frame, float) and length > 0 and not 0 <= frame <= length:
        build.report(path, f"frame {frame:g} is outside the montage, which is 0 to {length:g}")


def _check_reached(build: Build, path: Path, frame: object, montage: Montage) -> None:
    """Sections are [start, end), so an end frame is played only as a part of another section."""
    if isinstance(frame, float) and not montage.plays(frame):
        for section in montage.sections:
            if len(section.frames) == 2 and section.frames[1] == frame:
                what = f"{section.name!r} ends just before frame {frame:g}, so this never fires"
                build.conflict(path, f"{what}; put it at frame {frame - 1:g}")
                return


def _check_span(
    build: Build, path: Path, kind: str, frames: Sequence[float | str], montage: Montage
) -> None:
    path = (*path, "frames")
    if len(frames) != 2:
        build.report(path, f"expected two frames, [open, close), got {len(frames)}")
        return
    for frame in frames:
        _check_inside(build, path, frame, montage)
    opens, closes = frames
    if isinstance(opens, str) or isinstance(closes, str):
        return
    if kind == "window" and closes <= opens:
        build.report(path, f"the window closes at {closes:g}, not after it opens at {opens:g}")


def _check_sections(build: Build, path: Path, written: Montage) -> None:
    links = {section.name: section.next for section in written.sections}
    seen: set[str] = set()
    for index, section in enumerate(written.sections):
        at, frames = (*path, "sections", index), section.frames
        if section.name in seen:
            build.report((*at, "name"), f"two sections are named {section.name!r}")
        seen.add(section.name)
        _check_span(build, at, "section", frames, written)
        if section.next is not None:
            _check_section(build, (*at, "next"), section.next, links)
        if not 0 < section.rate <= limits.CLOCK_RATE:
            build.report((*at, "rate"), f"a rate must be above 0 and at most {limits.CLOCK_RATE}")
        fps = written.fps if written.fps > 0 else 1.0
        if len(frames) == 2 and position(frames[1], fps) <= position(frames[0], fps):
            what = "the section takes no time, so a loop through it would never end"
            build.report((*at, "frames"), f"{what}; it must end after frame {frames[0]:g}")


def _check_section(build: Build, path: Path, name: str, known: Iterable[str | None]) -> None:
    names = [each for each in known if each is not None]
    if name not in names:
        advice = "" if names else "no montage here has sections"
        build.conflict(path, build.catalog.unknown("section", name, names, advice))


def check_ability_section(build: Build, path: Path, name: str, *abilities: AbilityRule) -> None:
    """Report a section that none of these abilities' montages has."""
    if not build.catalog.broken.get("montages"):
        known = [each for rule in abilities for one in montages_of(rule) for each in one.sections]
        _check_section(build, path, name, known)


def montages_of(ability: AbilityRule) -> list[MontageRule]:
    return [wait.montage for wait in ability.waits.values() if wait.montage]


def _frames(written: Montage) -> list[tuple[Path, float | str] | None]:
    """Every frame in the order of `Frames`, with its place in the montage."""
    listed: list[tuple[Path, float | str] | None] = []
    for index, window in enumerate(written.windows):
        frames = window.frames if window.frames and len(window.frames) == 2 else ()
        listed += [(("windows", index, "frames"), each) for each in frames] or [None, None]
    for index, notify in enumerate(written.notifies):
        listed += [None if notify.frame is None else (("notifies", index, "frame"), notify.frame)]
    return listed


def _window(build: Build, path: Path, written: Window, index: int) -> WindowRule:
    no_tags = build.rules.no_tags
    rule = WindowRule(written.name, Signature(written.name), no_tags, no_tags, index=index)
    rule.grants = build.with_parents(build.tags((*path, "grants"), written.grants))
    rule.accepts = frozenset(
        tag
        for index, name in enumerate(written.accepts)
        for tag in commands_under(build, (*path, "accepts", index), name)
    )
    build.spend(path, len(rule.grants) + len(rule.accepts) + len(written.effects))
    effects: list[EffectRule] = []
    for index, name in enumerate(written.effects):
        at = (*path, "effects", index)
        if build.named("effect", at, name):
            effects.append(effect := build.rules.effects[name])
            if effect.instant or effect.signature.required:
                what = "is instant" if effect.instant else "needs params"
                build.conflict(at, f"{name!r} {what}; apply it in `on_open`")
    rule.effects = tuple(effects)
    return rule


def _inner(w: TaskWriter, path: Path, params: str, **names: Term) -> TaskWriter:
    """A writer for one of the montage's own functions, which sees what the `play` task does."""
    name = next(part for part in reversed(path) if isinstance(part, str))
    scope = w.scope.plus(**names)
    return TaskWriter(w.build, path, name, f"this, branch{params}", w.bindings, scope, w.unit)


def _hook(w: TaskWriter, path: Path, listed: tasks.Tasks, parent: str | None) -> Code | None:
    if not listed:
        return None
    if parent is None:
        inner = _inner(w, path, ", reason", reason=Term("reason", TAG, stored=True))
    else:
        inner = _inner(w, path, ", window" if parent == "window" else "")
    ending = parent is None
    setting = evolve(w.setting, parent=parent, main=not ending, branching=False, ending=ending)
    inner.hook(path, listed, setting)
    w.scope.names |= kept_in(inner.scope)
    return inner.finish()


def _hits(w: TaskWriter, path: Path, written: Window, rule: WindowRule) -> None:
    if written.hits is not None:
        inner = _inner(w, at := (*path, "hits"), "")
        listed = inner.formula(at, written.hits, LIST).code
        rule.hits = inner.finish(f"[as_actor(each) for each in charged(kernel, {listed})]")
    if written.on_hit:
        inner = _inner(w, at := (*path, "on_hit"), ", window, struck", target=actor("struck"))
        inner.hook(at, written.on_hit, evolve(w.setting, parent="window", branching=False))
        w.scope.names |= kept_in(inner.scope)
        rule.on_hit = inner.finish()


def _compile(w: TaskWriter, name: str) -> MontageRule:
    build, path, written = w.build, ("montages", name), w.build.pack.montages[name]
    listed = _frames(written)
    build.spend(path, len(listed) + len(written.sections))
    fixed: Frames = tuple(e[1] if e and isinstance(e[1], float) else None for e in listed)
    read_frames = None
    if any(each and isinstance(each[1], str) for each in listed):
        inner = _inner(w, (*path, "frames"), "")
        codes = [each and inner.keep(inner.number(path + each[0], each[1])) for each in listed]
        read_frames = inner.finish(f"({''.join(f'{code}, ' for code in codes)})")
    windows = []
    for index, window in enumerate(written.windows):
        at = (*path, "windows", index)
        windows.append(rule := _window(build, at, window, index))
        rule.on_open = _hook(w, (*at, "on_open"), window.on_open, "window")
        _hits(w, at, window, rule)
        rule.on_close = _hook(w, (*at, "on_close"), window.on_close, None)
    notifies = [
        NotifyRule(each.name, _hook(w, (*path, "notifies", index, "do"), each.do, "this"))
        for index, each in enumerate(written.notifies)
    ]
    assert w.setting.ability
    hooked = any(each.on_open or each.hits for each in windows) or any(each.do for each in notifies)
    w.setting.ability.has_montage_hooks |= hooked
    fps = written.fps if written.fps > 0 else 1.0
    length = math.inf if written.length is None else position(written.length, fps)
    sections: dict[str | None, SectionRule] = {
        each.name: SectionRule(each.name, bounds[0], bounds[1], each.next, each.rate)
        for each in written.sections
        if len(bounds := [position(frame, fps) for frame in each.frames]) == 2
    }
    return MontageRule(
        name=name,
        fps=fps,
        length=length,
        windows=tuple(windows),
        notifies=tuple(notifies),
        sections=sections or {None: SectionRule(None, 0, length, None, 1.0)},
        gated=frozenset(tag for window in windows for tag in window.accepts),
        polls=any(window.hits for window in windows),
        frames=fixed,
        read_frames=read_frames,
    )


def _rate(w: TaskWriter, path: Path, written: float | str) -> str:
    if isinstance(written, float) and not 0 <= written <= limits.CLOCK_RATE:
        w.build.report(path, f"a rate must be from 0 to {limits.CLOCK_RATE}, got {written:g}")
    return w.keep(w.number(path, written), "rate")


@writes(tasks.Play)
def _play(w: TaskWriter, path: Path, task: tasks.Play) -> None:
    w.no_subject(path, task)
    rule, after = w.wait_rule(path)
    at, rate = (*path, "play"), _rate(w, (*path, "rate"), task.rate)
    if is_formula(w, task.play, w.build.pack.montages):
        name = "placeholder"
        with w.translating(at, task.play) as translator:
            node = parse_expression(task.play)
            for answer in quoted_answers(node):
                w.build.catalog.named("montage", answer)
            name = w.keep(translator.code(node, TAG), "montage")
        starts = w.ref(_wait_for_each(w, path, task, rule), "montages")
        starting = f"{starts}.named({name})"
    else:
        if task.among:
            w.build.conflict((*path, "among"), "`among` is for a `play` whose name is a formula")
        if w.build.named("montage", at, task.play):
            _give_montage(w, path, task, rule, task.play)
        starting = w.ref(rule, "wait")
    w.at(path)
    w.switch_to(after, f"play(branch, {starting}, {rate}, {task.section!r})")
    after_pause(w)


def _give_montage(w: TaskWriter, path: Path, task: tasks.Play, rule: WaitRule, name: str) -> None:
    rule.montage = _compile(w, name)
    if task.section is not None:
        _check_section(w.build, (*path, "section"), task.section, rule.montage.sections)


def _wait_for_each(w: TaskWriter, path: Path, task: tasks.Play, rule: WaitRule) -> Names[WaitRule]:
    """In place of `rule`, a wait for each montage that the task's formula may give."""
    build, ability = w.build, w.setting.ability
    assert ability
    listed = [each for each in task.among if build.named("montage", (*path, "among"), each)]
    waits = Names[WaitRule]("montage", "list it in the task's `among`")
    del ability.waits[rule.place]
    for name in dict.fromkeys(listed or _named_montages(w, (*path, "play"), ability)):
        build.named("montage", path, name)
        waits[name] = own = WaitRule(f"{rule.place} {name}", clock=rule.clock)
        ability.waits[own.place] = own
        _give_montage(w, path, task, own, name)
    if not waits and not task.among:
        build.conflict(path, "this formula names no montage; list those it may give in `among`")

    def share_resume() -> None:
        for own in waits.values():
            own.resume = held_by(own, rule.resume)

    build.last.append(share_resume)
    return waits


def _named_montages(w: TaskWriter, path: Path, ability: AbilityRule) -> list[str]:
    """The montages in a formula's own text, in the vars that it reads, and in their tables."""
    build = w.build
    variables = {each for name in w.used for each in (name, *ability.inputs.get(name, ()))}
    names: set[str] = set()
    for place in (path, *((*path[:2], "vars", name) for name in variables)):
        for read in build.usage[place].reads if place in build.usage else ():
            table = build.catalog.tables.get(read.name) if read.kind == "table" else None
            names.update(table.words() if table else [read.name] if read.kind == "word" else ())
    return sorted(names & build.pack.montages.keys())


def _own_ability(w: TaskWriter, path: Path, task: tasks.AbilityTask) -> AbilityRule | None:
    w.no_subject(path, task)
    if w.setting.ability is None:
        w.build.report(path, f"`{task.task_key()}` is for an ability that plays a montage")
    return w.setting.ability


@writes(tasks.Jump)
def _jump(w: TaskWriter, path: Path, task: tasks.Jump) -> None:
    build = w.build
    if ability := _own_ability(w, path, task):
        at, playing = (*path, "jump"), (ability,)
        build.last.append(lambda: check_ability_section(build, at, task.jump, *playing))
    w.nested(path, f"jump(this, {task.jump!r}, {task.queue})")
    w.settle()


@writes(tasks.PlayRate)
def _play_rate(w: TaskWriter, path: Path, task: tasks.PlayRate) -> None:
    _own_ability(w, path, task)
    w.line(f"set_play_rate(this, {_rate(w, (*path, 'play_rate'), task.play_rate)})")
