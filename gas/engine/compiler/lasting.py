"""What lasting effects and abilities both have: a frame, triggers, cues and blocks."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from attrs import define, evolve

from gas.definitions import Cue, GameplayAbility, GameplayEffect, Trigger
from gas.definitions.keys import Condition
from gas.definitions.tasks import Abilities, Tasks
from gas.engine.compiler import builtin_events
from gas.engine.compiler.build import Build, Hearer
from gas.engine.compiler.choices import choose_picker
from gas.engine.compiler.cues import has_formula_magnitude, magnitudes
from gas.engine.compiler.task_list import Setting, TaskWriter
from gas.engine.compiler.writer import Writer, actor
from gas.engine.core.rules import Code, Formula, LastingRule, Magnitudes, Picker
from gas.engine.events.rules import TriggerRule
from gas.engine.formula.code import MACHINERY
from gas.engine.formula.scope import EVENT, TAG, Scope, Term, shadowable
from gas.errors import Path


@define
class Frame:
    """How the formulas of one effect or ability reach it, as `this`."""

    build: Build
    path: Path
    bindings: Mapping[str, str]
    scope: Scope
    setting: Setting

    def writer(self, path: Path, params: str = "", scope: Scope | None = None) -> TaskWriter:
        name = path[-1]
        if not isinstance(name, str):
            name = next(part for part in reversed(path) if isinstance(part, str))
        return TaskWriter(
            self.build,
            path,
            name if name.isascii() and name.isidentifier() else "formula",
            f"this, {params}".rstrip(", "),
            self.bindings,
            scope or self.scope.plus(),
            self.build.unit(self.path),
        )

    def number(self, path: Path, written: float | str, live: bool = False) -> Code:
        w = self.writer(path, scope=self.scope.watching("this") if live else None)
        return w.finish(w.number(path, written))

    def standing(self, key: str, written: Condition | None, listed_as: str) -> Code | None:
        """A live condition."""
        if written is None:
            return None
        w = self.writer((*self.path, key), scope=self.scope.watching("this"))
        return w.finish(w.condition((*self.path, key), written, listed_as))

    def hook(
        self, path: Path, tasks: Tasks, params: str = "", ending: bool = False, **names: Term
    ) -> Code | None:
        if not tasks:
            return None
        w = self.writer(path, params, self.scope.plus(**names))
        w.hook(
            path, tasks, evolve(self.setting, parent=None, ending=True) if ending else self.setting
        )
        return w.finish()


def fill_lasting_rule(
    frame: Frame, rule: LastingRule, written: GameplayEffect | GameplayAbility
) -> None:
    """Compile the keys that effects and abilities share, but for their tags."""
    path = frame.path
    if written.blocks is not None:
        rule.blocks = _abilities(frame, "blocks", written.blocks, frame.scope.watching("this"))
        rule.live_blocks = callable(rule.blocks)
    if written.cancels is not None:
        rule.cancels = _abilities(frame, "cancels", written.cancels, frame.scope.plus())
    if written.triggers:
        _triggers(frame, rule, written.triggers)
    rule.live_cues = bool(written.cues) and has_formula_magnitude(written.cues)
    rule.hooks_up = bool(rule.triggers or rule.blocks)
    if written.on_end:
        names = {"reason": Term("reason", TAG, stored=True)}
        if isinstance(written, GameplayEffect):
            names["by"] = shadowable(actor("(by or owner)"))
        at = (*path, "on_end")
        rule.on_end = frame.hook(at, written.on_end, "reason, by=None", True, **names)


def _triggers(frame: Frame, rule: LastingRule, written: Sequence[Trigger]) -> None:
    rule.triggers = tuple(
        _trigger(frame, (*frame.path, "triggers", index), trigger, index)
        for index, trigger in enumerate(written)
    )
    listening: dict[tuple[bool, str], list[TriggerRule]] = {}
    for each in rule.triggers:
        for key in each.keys:
            listening.setdefault((each.worldwide, key), []).append(each)
    rule.listening = tuple((*where, tuple(triggers)) for where, triggers in listening.items())


def _abilities(
    frame: Frame, key: str, written: Abilities, scope: Scope
) -> Picker | Formula[Picker]:
    w = frame.writer((*frame.path, key), scope=scope)
    code = choose_picker(w, (*frame.path, key), "ability", written)
    fixed = w.unit.namespace.get(code)
    return fixed if isinstance(fixed, Picker) else w.finish(code)


def cue_tags(build: Build, path: Path, cues: Sequence[str | Cue]) -> tuple[str, ...]:
    if not cues:
        return ()
    names = [cue if isinstance(cue, str) else cue.cue for cue in cues]
    return tuple(build.tag((*path, "cues", i), name) or "" for i, name in enumerate(names))


def lasting_magnitudes(
    frame: Frame, cues: Sequence[str | Cue], default: Callable[[Writer], str], **names: Term
) -> Magnitudes:
    w = frame.writer(
        (*frame.path, "cues"), "watcher", frame.scope.plus(**names).watching("watcher")
    )
    return w.finish(magnitudes(w, frame.path, cues, lambda: default(w)))


def _trigger(frame: Frame, path: Path, trigger: Trigger, position: int) -> TriggerRule:
    build = frame.build
    if (trigger.before is None) == (trigger.after is None):
        build.conflict(path, "a trigger needs one of `before` and `after`")
    timing = "after" if trigger.before is None else "before"
    heard = trigger.after if trigger.before is None else trigger.before
    keys: tuple[str, ...] = ()
    fields: dict[str, Term] = {}
    hearer = Hearer(path[:-2], set())
    if heard is not None:
        at = (*path, timing)
        keys, fields = builtin_events.listen(build, at, heard, timing, trigger.as_, hearer)
    rule = TriggerRule(position, keys, trigger.as_ == "world")
    if not keys:
        return rule

    def writer(key: str) -> TaskWriter:
        scope = evolve(frame.scope.plus(event=Term("event", EVENT)), event_fields=fields)
        scope.roller = "owner"
        return frame.writer((*path, key), "event", scope)

    def note_parts(w: Writer) -> None:
        parts = w.function.parts_used("event")
        hearer.parts = None if parts is None or hearer.parts is None else hearer.parts | parts

    w = hear = writer("if")
    tests = ["this.state == ACTIVE"]
    tests += [] if trigger.cooldown is None else [f"this.is_ready({position})"]
    tests += [] if trigger.if_ is None else [w.condition((*path, "if"), trigger.if_)]
    w.line(f"if not ({' and '.join(tests)}): return")
    note_parts(w)
    if trigger.order != 0:
        w = writer("order")
        rule.order = w.finish(w.number((*path, "order"), trigger.order), rule)
        note_parts(w)
    w = writer("do")
    w.setting = evolve(frame.setting, cancels_event=timing == "before")
    if trigger.cooldown is not None:
        if isinstance(trigger.cooldown, float) and trigger.cooldown <= 0:
            build.report((*path, "cooldown"), "a cooldown is above zero; leave it out for none")
        w.line(f"this.cool_down({position}, {w.number((*path, 'cooldown'), trigger.cooldown)})")
    w.tasks((*path, "do"), trigger.do)
    note_parts(w)
    rule.do = w.finish(None, rule)
    hear.function.origin = MACHINERY
    traced = f"trace_trigger(this, {w.ref(rule, 'trigger')}, event)"
    hear.line(f"if owner._subscribed_topics & DETAILS: return {traced}")
    if w.function.is_deep:
        hear.line(f"{w.function.name}(this, event)")
    else:
        hear.function.inline(w.function)
    rule.hear = hear.finish(None, rule)
    return rule
