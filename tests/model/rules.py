"""The naive model's reactions, events and tasks, read straight from the pack's data."""

import math
import re
from types import SimpleNamespace

from tests.model.abilities import Abilities
from tests.model.effects import Effects
from tests.model.facts import ActiveRule, Facts, OutOfScope


class Rules(Facts, Effects, Abilities):
    muted = False  # cleaning up after an error in `on_end`
    budget = 0
    queued = []  # reactions that wait for the one in progress

    def choose(self, changes):
        """Any one of these: the manual leaves the choice open."""
        raise NotImplementedError

    def spend(self):
        self.budget -= 1
        if self.budget < 0:
            raise OutOfScope

    def next_age(self):
        self.state.age += 1
        return self.state.age

    def react(self):
        """Test every standing condition again, until none calls for a change."""
        outer = self.queued
        while changes := [each for each in self._changes() if each not in outer]:
            self.spend()
            action, *arguments = self.choose(changes)
            if len(changes) > 1 and self.choose([True, False]):
                self.queued = outer + [each for each in changes if self._runs_tasks(*each)]
            action(*arguments)
            self.queued = outer

    def _runs_tasks(self, action, holder, *_):
        return action != self.switch or self.written(holder).keys() & {"cancels", "abilities"}

    def _changes(self):
        for actor in self.living():
            for effect in actor.effects:
                if self.test(effect, "ends_when"):
                    yield self.end, effect
                elif effect.active != self.should_be_active(effect):
                    yield self.switch, effect, not effect.active
            level = self.abilities(actor).get("aura")
            if level and not self.obstacles(
                ActiveRule("abilities", "aura", actor, actor, actor, level)
            ):
                yield self.start_passive, actor
            for run in actor.runs:
                if self.test(run, "interrupted_by") or not self.test(run, "requires"):
                    yield self.end, run
                    continue
                for branch in run.branches:
                    if self.holds((branch.waits_for or {}).get("until", False), run):
                        yield self.resume, branch

    def emit(self, tag, target, source, fields):
        self.spend()
        if target.remains:
            return
        event = SimpleNamespace(tag=tag, target=target, source=source, cancelled=False, **fields)
        self.dispatch(event, "before")
        if not event.cancelled:
            for task in self.pack["events"].get(tag, {}).get("do", []):
                self.do(task, ActiveRule("events", tag, target, source, target, 1), event)
            self.dispatch(event, "after")

    def start_passive(self, actor):
        self.activate("aura", actor, actor)

    def built_in(self, timing, tag, holder, **fields):
        """Raise a built-in event, which costs nothing in a pack that never listens to it."""
        event = SimpleNamespace(
            tag=tag, target=holder.owner, source=holder.source, cancelled=False, **fields
        )
        definitions = [*self.pack["effects"].values(), *self.pack["abilities"].values()]
        triggers = [trigger for each in definitions for trigger in each.get("triggers", [])]
        if not self.muted and any(trigger.get(timing) == tag for trigger in triggers):
            self.dispatch(event, timing)
        return event

    def dispatch(self, event, timing):
        self.react()
        hearers = []
        for actor in self.state.actors:
            near = {"target": actor is event.target, "source": actor is event.source, "world": True}
            for holder in actor.effects + actor.runs:
                for trigger in self.written(holder).get("triggers", []):
                    if trigger.get(timing) == event.tag and near[trigger.get("as", "target")]:
                        hearers.append((trigger.get("order", 0), holder.age, holder, trigger))
                for branch in holder.branches if timing == "after" and near["target"] else []:
                    if (branch.waits_for or {}).get("event") == event.tag:
                        hearers.append((0, branch.age, branch, None))
        asleep = [each for _, _, each, trigger in hearers if trigger and not each.active]
        for _, age, hearer, trigger in sorted(hearers, key=lambda each: each[:2]):
            if event.cancelled:
                return
            if trigger is None:
                same_wait = hearer.age == age and "event" in (hearer.waits_for or {})
                if same_wait and hearer in hearer.run.branches:
                    self.resume(hearer)
            elif hearer.active and self.holds(trigger.get("if", True), hearer):
                for task in trigger["do"]:
                    self.do(task, hearer, event)
            if any(each.active for each in asleep):
                raise OutOfScope  # It woke during the event, so it has no place in the order.

    def hook(self, holder, key):
        if tasks := self.written(holder).get(key):
            for task in [None, *tasks]:  # Live values catch up before the first task too.
                self.do(task, holder)

    def do(self, task, holder, event=None):
        source = holder.source
        if isinstance(task, str):
            self._assign(task, holder, event)
        elif task:
            subject = getattr(holder, task.get("on", "target"))
            if self.holds(task.get("if", True), holder, about=subject):
                self._act(task, holder, subject, event)
        self.react()
        if holder.source is not source:
            raise OutOfScope  # It was stacked by another source in the middle of its own tasks.

    def _assign(self, text, holder, event):
        party, name, sign, formula = re.match(r"(?:(\w+)\.)?(\w+) (.?)= (.*)", text).groups()
        value = self.read(formula, holder, event=event)

        def combined(old):
            return {"": value, "+": old + value, "-": old - value, "*": old * value}[sign]

        if party is None:
            holder.vars[name] = combined(holder.vars[name])
        elif party == "event":
            setattr(event, name, combined(getattr(event, name)))
        else:
            actor = getattr(holder, party)
            self.write(actor, name, combined(self.base(actor, name)), sign in ("+", "-"))

    def _act(self, task, holder, subject, event):
        match task:
            case {"apply": name}:
                standing = self.standing(name, subject, holder.source)
                before = standing.stacks if standing else 0
                effect = self.apply(name, subject, holder.source, task.get("level", holder.level))
                if task.get("bound") and isinstance(effect, ActiveRule) and effect.alive:
                    self._bind(holder, effect, effect.stacks - before * (effect is standing))
            case {"remove": "this"}:
                self.end(holder)
            case {"remove": wanted}:
                self.remove(self.picked(wanted, subject.effects), task.get("stacks", math.inf))
            case {"emit": tag}:
                fields = {k: self.read(v, holder) for k, v in task.get("params", {}).items()}
                self.emit(tag, subject, holder.source, fields)
            case {"activate": name}:
                self.activate(name, subject, subject)
            case {"cancel": "event"}:
                event.cancelled = True
            case {"cancel": wanted}:
                self.cancel(subject, wanted, holder)
            case {"retime": wanted, "by": seconds}:
                for effect in self.picked(wanted, subject.effects):
                    effect.left = max(effect.left + seconds, 0)
            case {"despawn": party}:
                self.call_despawn(getattr(holder, party).id)
            case {"spawn": _, "attributes": given}:
                self.spawn(given)
            case {"grant": name}:
                subject.grants.append((name, task.get("level", holder.level)))
            case {"revoke": name}:
                self.revoke(subject, name)
            case {"advance": _, "by": amount}:
                self.advance(subject, amount)
            case {"commit": _}:
                self.end(holder) if self.unpaid(holder) else self.pay(holder)

    def _bind(self, holder, effect, stacks):
        if stacks > 0 and holder.alive:
            holder.bound[effect] = holder.bound.get(effect, 0) + stacks
            self.trim_bindings(effect)
        elif stacks > 0:
            self.remove([effect], stacks)
