"""Going through lists of tasks, to note what each one makes depend on what."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Final

from gas.definitions import AbilityTask, Attribute, tasks
from gas.definitions.pack import StartingEffect
from gas.definitions.tasks import EffectEntry
from gas.engine.formula.usage import COMPUTED, Ref
from gas.errors import Path
from gas.net.secrets.flows import LOOPS, OWN_TASKS, Flow, Place, Reads, Scope, Secret, Shown, Source
from gas.net.secrets.levels import EVERYONE, Level
from gas.net.secrets.secrecy import Secrecy

Sources = tuple[Source, ...]

_NESTED: Final = ("do", "else", "parallel", "race")
_CONTROL: Final = ("if", "on", "each", "repeat", "while")
_STEERING: Final = (tasks.Wait, tasks.Play, tasks.Finish, tasks.Commit, tasks.Jump, tasks.PlayRate)
_GROUPING: Final = (tasks.Group, tasks.Each, tasks.Repeat, tasks.Parallel, tasks.Race)


def listed_tags(written: str | Sequence[str] | None) -> tuple[str, ...]:
    return (written,) if isinstance(written, str) else tuple(written or ())


class TaskFlows:
    """`control` is what decides whether a task runs at all."""

    def __init__(self, secrecy: Secrecy) -> None:
        self.flows: list[Flow] = []
        self._secrecy, self._content = secrecy, secrecy.content
        self._reads = Reads(secrecy)
        self._meta = {
            name: self._content.tags.canonical(attribute.meta)
            for each in self._content.pack.attribute_sets.values()
            for name, attribute in each.attributes.items()
            if isinstance(attribute, Attribute) and attribute.meta
        }

    def _add(
        self, path: Path, sources: Sources, sink: Place | Shown, crosses: bool = False
    ) -> None:
        if sources:
            self.flows.append(Flow(path, sources, sink, crosses))

    def presence(self, scope: Scope) -> Sources:
        """All that a hidden definition does shows that it is there."""
        return (Secret(scope.level, scope.name, "owner", "presence"),) if scope.level else ()

    def tasks(self, scope: Scope, path: Path, listed: tasks.Tasks, control: Sources) -> None:
        for index, task in enumerate(listed):
            at = (*path, index)
            if isinstance(task, str):
                for ref in self._reads.written(at):
                    self._assignment(scope, at, ref, control)
            else:
                self._task(scope, at, task, control)

    def _assignment(self, scope: Scope, path: Path, ref: Ref, control: Sources) -> None:
        sources = control + self._reads.sources(scope, path)
        if ref.kind == "attribute":
            self._attribute(path, sources, ref.name, ref.whose or "other", control)
        elif ref.kind == "event field":
            for tag in self._reads.events(scope.events):
                self._add(path, sources, Place("event", tag, ref.name))
            # A built-in event's fields become state, and any event's are acted on in plain view.
            built_in = any(tag.startswith("Gas.") for tag in scope.events)
            shown = sources if built_in else self.presence(scope)
            self._add(path, shown, Shown(EVERYONE, f"the event's {ref.name}"))
        else:
            self._add(path, sources, scope.place(ref.name))

    def _attribute(
        self, path: Path, sources: Sources, name: str, whose: str, control: Sources = ()
    ) -> None:
        """`control` is those of the sources that decide whether it is written at all."""
        if tag := self._meta.get(name):
            self._add(path, sources, Place("event", tag, "amount"))
            self._add(path, control, Shown(self._secrecy.tags[tag], f"what {tag} does", whose))
        else:
            self._add(path, sources, Shown(self._secrecy.attributes[name], name, whose, name))

    def _task(self, scope: Scope, path: Path, task: AbilityTask, control: Sources) -> None:
        reads, key = self._reads, task.task_key()
        for each in _CONTROL:
            control += reads.sources(scope, (*path, each))
        sources = control + reads.sources(scope, path, (*_NESTED, *_CONTROL, "params", "effects"))
        for at in reads.paths(path, (*_NESTED, "params")):
            for ref in reads.written(at):
                if ref.kind == "variable":  # `as` and `into`
                    self._add(at, sources, scope.place(ref.name))
        if isinstance(task, tasks.Each | tasks.Repeat):
            self._add(path, reads.sources(scope, (*path, key)), scope.place(LOOPS))
        if isinstance(task, tasks.Wait) and isinstance(task.wait, tasks.WaitFor):
            sources += reads.hearing(listed_tags(task.wait.event), "other" if task.on else "owner")
        if type(task) not in tasks.BUILT_IN_TASKS:
            self._add(path, sources, scope.place(OWN_TASKS))
        elif not isinstance(task, _GROUPING):
            shown = self._result(scope, path, task)
            self._add(path, sources, shown)
            self._params(scope, path, task, shown)
        self.tasks(scope, (*path, "else"), task.else_, control)
        self.tasks(scope, (*path, "do"), getattr(task, "do", ()), control)
        if isinstance(task, tasks.Parallel | tasks.Race):
            for index, branch in enumerate(getattr(task, key)):
                self.tasks(scope, (*path, key, index), branch, control)

    def _cue(self, scope: Scope, path: Path) -> Shown:
        tags = [ref.name for ref in self._reads.named(path, "tag")] or [COMPUTED]
        level = max(scope.level, min(self._secrecy.tags[tag] for tag in tags))
        return Shown(level, "the cue", "owner")

    def _result(self, scope: Scope, path: Path, task: AbilityTask) -> Shown:
        """Who can see that a task has run."""
        key = task.task_key()
        by_default = scope.kind == "effect" and not scope.events and not task.on
        whose = "owner" if task.on == "owner" or by_default else "other"
        if isinstance(task, _STEERING):
            return Shown(scope.level, f"the course of {scope.name}", "owner")
        if isinstance(task, tasks.PlayCue):
            cue = self._cue(scope, (*path, key))
            return cue if cue.level == scope.level else cue._replace(whose=whose)
        at = (*path, "effects" if isinstance(task, tasks.Equip) else key)
        named = self._reads.named(at, "effect", "ability", "event", "tag", "attribute set")
        levels = [self._seen_level(ref) for ref in named] or [EVERYONE]
        if getattr(task, key) == "this":
            return Shown(scope.level, scope.name, "owner")
        return Shown(min(levels), f"what `{key}` does", whose)

    def _seen_level(self, ref: Ref) -> Level:
        """An instant effect that only changes hidden attributes is as hidden as they are."""
        level = self._secrecy.of(ref.kind, ref.name)
        effect = self._content.pack.effects.get(ref.name) if ref.kind == "effect" else None
        if effect and effect.duration is None and not (effect.cues or effect.on_apply):
            changed = [self._secrecy.attributes[each.attribute or ""] for each in effect.modifiers]
            return max(level, min(changed, default=EVERYONE))
        return level

    def _params(self, scope: Scope, path: Path, task: AbilityTask, shown: Shown) -> None:
        """An actor's secret stays its own only if that actor is the source of what starts."""
        own = scope.kind == "ability"
        match task:
            case tasks.Apply():
                self._pass(
                    scope, path, task.params, "effect", task.apply, not own or bool(task.source)
                )
            case tasks.Activate():
                self._pass(
                    scope,
                    path,
                    task.params,
                    "ability",
                    task.activate,
                    not own or task.on != "owner",
                )
            case tasks.Emit():
                self._pass(scope, path, task.params, "event", task.emit, crosses=True)
            case tasks.Equip():
                self._entries(
                    scope, (*path, "effects"), task.effects, not own or task.on != "owner"
                )
            case tasks.Copy() | tasks.Move() if task.source:
                for name, effect in self._content.effects.items():
                    for place in (
                        Place("effect", name, each) for each in (*effect.params, *effect.vars)
                    ):
                        self._add(path, (place,), place, crosses=True)
            case _:
                self._add((*path, "params"), self._reads.sources(scope, (*path, "params")), shown)

    def _entries(
        self,
        scope: Scope,
        path: Path,
        entries: Sequence[str | StartingEffect | EffectEntry],
        crosses: bool,
    ) -> None:
        for index, entry in enumerate(entries):
            if not isinstance(entry, str):
                at, shown = (*path, index), Shown(
                    self._secrecy.effects[entry.effect], entry.effect, "owner"
                )
                self._add(at, self._reads.sources(scope, at, ("params",)), shown, crosses)
                self._pass(scope, at, entry.params, "effect", entry.effect, crosses)

    def _pass(
        self, scope: Scope, path: Path, params: Iterable[str], kind: str, taker: str, crosses: bool
    ) -> None:
        """If a formula or a tag chooses the `taker`, it may be any definition of that kind."""
        pack, tags = self._content.pack, self._content.tags
        every = {"effect": pack.effects, "ability": pack.abilities, "event": pack.events}[kind]
        for name in params:
            at = (*path, "params", name)
            sources = self._reads.sources(scope, at)
            for each in ([taker] if taker in every else every) if sources else ():
                place = Place(kind, tags.canonical(each) if kind == "event" else each, name)
                self._add(at, sources, place, crosses)
