"""What lasting effects and abilities both have: a frame, triggers, cues and blocks."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from attrs import define, evolve

from gas.definitions import Cue, GameplayAbility, GameplayEffect, Trigger
from gas.definitions.tasks import Tasks
from gas.engine.compiler import builtin_events
from gas.engine.compiler.build import Build
from gas.engine.compiler.task_list import Setting, TaskWriter
from gas.engine.compiler.writer import Writer
from gas.engine.core.rules import Code, LastingRule
from gas.engine.events.rules import TriggerRule
from gas.engine.formula.scope import EVENT, TAG, Scope, Term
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

    def standing(self, key: str, written: object, listed_as: str) -> Code | None:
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
    build, path = frame.build, frame.path
    if written.blocks is not None:
        rule.blocks = build.picker("ability", (*path, "blocks"), written.blocks)
    if written.cancels is not None:
        rule.cancels = build.picker("ability", (*path, "cancels"), written.cancels)
    rule.triggers = tuple(
        _trigger(frame, (*path, "triggers", index), trigger, index)
        for index, trigger in enumerate(written.triggers)
    )
    listening: dict[tuple[bool, str], list[TriggerRule]] = {}
    for each in rule.triggers:
        for key in each.keys:
            listening.setdefault((each.worldwide, key), []).append(each)
    rule.listening = tuple((*where, tuple(triggers)) for where, triggers in listening.items())
    reason = Term("reason", TAG, stored=True)
    rule.on_end = frame.hook((*path, "on_end"), written.on_end, "reason", True, reason=reason)


def cue_tags(build: Build, path: Path, cues: Sequence[str | Cue]) -> tuple[str, ...]:
    names = [cue if isinstance(cue, str) else cue.cue for cue in cues]
    return tuple(build.tag((*path, "cues", i), name) or "" for i, name in enumerate(names))


def magnitudes(
    w: Writer, path: Path, cues: Sequence[str | Cue], default: Callable[[], str]
) -> list[str]:
    """Code for the magnitude of each cue."""
    return [
        w.number((*path, "cues", index, "magnitude"), cue.magnitude)
        if isinstance(cue, Cue) and cue.magnitude is not None
        else default()
        for index, cue in enumerate(cues)
    ]


def lasting_magnitudes(
    frame: Frame, cues: Sequence[str | Cue], default: Callable[[Writer], str]
) -> Code:
    # Worked out only when someone watches, so they may not draw random numbers.
    w = frame.writer((*frame.path, "cues"), scope=evolve(frame.scope.plus(), live=True))
    codes = magnitudes(w, frame.path, cues, lambda: default(w))
    return w.finish(f"({''.join(code + ', ' for code in codes)})")


def _trigger(frame: Frame, path: Path, trigger: Trigger, position: int) -> TriggerRule:
    build = frame.build
    if (trigger.before is None) == (trigger.after is None):
        build.conflict(path, "a trigger needs one of `before` and `after`")
    timing = "after" if trigger.before is None else "before"
    heard = trigger.after if trigger.before is None else trigger.before
    keys: tuple[str, ...] = ()
    fields: dict[str, Term] = {}
    if heard is not None:
        keys, fields = builtin_events.listen(build, (*path, timing), heard, timing, trigger.as_)
    if not keys:
        return TriggerRule(position, keys, False, None, None, bool)

    def writer(key: str) -> TaskWriter:
        scope = evolve(frame.scope.plus(event=Term("event", EVENT)), event_fields=fields)
        scope.roller = "owner"
        return frame.writer((*path, key), "event", scope)

    test = order = None
    if trigger.if_ is not None:
        w = writer("if")
        test = w.finish(w.condition((*path, "if"), trigger.if_))
    if trigger.order != 0:
        w = writer("order")
        order = w.finish(w.number((*path, "order"), trigger.order))
    w = writer("do")
    w.setting = evolve(frame.setting, cancels_event=timing == "before")
    w.tasks((*path, "do"), trigger.do)
    return TriggerRule(position, keys, trigger.as_ == "world", test, order, w.finish())
