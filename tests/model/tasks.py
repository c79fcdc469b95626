"""The naive model's tasks, read straight from the pack's data."""

import math
import operator
import re

from tests.model.formulas import EffectReader
from tests.model.state import ActiveRule, OutOfScope

ASSIGNMENT = re.compile(r"(?:(\w+(?:\(.*?\))?)\.)?([\w.]+) (.?)= (.*?)(?: if (.*))?")
SIGNS = {"": lambda old, new: new, "+": operator.add, "-": operator.sub, "*": operator.mul}


class Tasks:
    def hook(self, holder, key, **names):
        if tasks := self.written(holder).get(key):
            for task in [None, *tasks]:  # Live values catch up before the first task too.
                self.do(task, holder, **names)

    def do(self, task, holder, **names):
        source = holder.source
        if isinstance(task, str):
            self._assign(task, holder, names)
        elif task:
            subject = getattr(holder, task.get("on", "target"))
            if self.holds(task.get("if", True), holder, about=subject):
                self._act(task, holder, subject, names.get("event"))
        self.react()
        if holder.source is not source:
            raise OutOfScope("another source stacked it in the middle of its own tasks")

    def _assign(self, text, holder, names):
        party, name, sign, formula, test = ASSIGNMENT.fullmatch(text).groups()
        if test and not self.read(test, holder, **names):
            return
        value, combine = self.read(formula, holder, **names), SIGNS[sign]
        if party is None:
            holder.vars[name] = combine(holder.vars[name], value)
            return
        self.saw("by is read", party == "by" and names["by"] is not holder.owner)
        subject = self.read(party, holder, **names)
        if party == "event":
            setattr(subject, name, combine(getattr(subject, name), value))
        elif isinstance(subject, ActiveRule):
            old = operator.attrgetter(name)(EffectReader(self, subject))
            self.set_field(subject, name, combine(old, value))
        elif subject:
            self.write(subject, name, combine(self.base(subject, name), value), sign in ("+", "-"))

    def _effects(self, wanted, holder, subject):
        """The effects that a name, a tag or a formula picks."""
        if wanted != "this" and "(" not in wanted:
            return self.picked(wanted, subject.effects)
        found = self.read(wanted, holder)
        self.saw("a task takes an effect as a value", found and wanted != "this")
        return found if isinstance(found, list) else [found] * bool(found)

    def _apply(self, task, holder, subject):
        level = task.get("level", holder.level)
        new = self.new_effect(task["apply"], subject, holder.source, level, "level" not in task)
        new.stacks = task.get("stacks", 1)
        before = {each: each.stacks for each in subject.effects}
        effect = self.apply(new)
        if task.get("bound") and isinstance(effect, ActiveRule) and effect.alive:
            self.bind(holder, effect, effect.stacks - before.get(effect, 0))

    def _act(self, task, holder, subject, event):
        def moved(old):
            return task["to"] if "to" in task else old + task["by"]

        match task:
            case {"apply": _}:
                self._apply(task, holder, subject)
            case {"remove": "this"}:
                self.end(holder, "removed", holder.source)
            case {"remove": wanted}:
                effects = self._effects(wanted, holder, subject)
                self.dispel(effects, task.get("stacks", math.inf), holder.source)
            case {"copy": wanted, "to": party} | {"move": wanted, "to": party}:
                effects = self._effects(wanted, holder, subject)
                self.copy(effects, getattr(holder, party), "move" in task and holder.source)
            case {"retime": {"cooldown": name}}:
                if not subject.remains:
                    self.retime_cooldowns(subject, name, moved)
            case {"retime": wanted}:
                for effect in self._effects(wanted, holder, subject):
                    self.retime(effect, moved(effect.left))
            case {"equip": written, "effects": entries}:
                slot = self.slot_name(written, holder)
                kept = [
                    each.entry for each in subject.effects if each.slot == slot and "keep" in task
                ]
                self.equip(
                    subject, slot, kept + [(each["effect"], each["level"]) for each in entries]
                )
            case {"unequip": written}:
                self.equip(subject, self.slot_name(written, holder), [])
            case {"emit": tag}:
                fields = {k: self.read(v, holder) for k, v in task.get("params", {}).items()}
                self.emit(tag, subject, holder.source, fields)
            case {"cue": _, "magnitude": formula}:
                self.state.sparks.append((subject.id, self.read(formula, holder, event=event)))
            case {"activate": name}:
                self.activate(name, subject, subject, "free" in task, task.get("level"))
            case {"cancel": "event"}:
                event.cancelled = True
            case {"cancel": wanted}:
                self.cancel(subject, wanted, holder)
            case {"despawn": party}:
                self.despawn(getattr(holder, party))
            case {"spawn": _, "attributes": given}:
                self.spawn(given)
            case {"add_attribute_set": name}:
                self.add_set(subject, name)
            case {"remove_attribute_set": name}:
                self.remove_set(subject, name)
            case {"grant": name}:
                self.grant(subject, name, task.get("level", holder.level))
            case {"revoke": name}:
                self.revoke(subject, name)
            case {"learn": name}:
                self.learn(subject, name, moved(self.base_level(subject, name)))
            case {"advance": _, "by": amount}:
                self.advance(subject, amount)
            case {"commit": _} if self.unpaid(holder):
                self.end(holder, "refused")
            case {"commit": _}:
                self.pay(holder, self.cost(holder))
            case _:
                raise ValueError(task)
