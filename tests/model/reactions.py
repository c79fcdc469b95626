"""The naive model's reactions: standing conditions, events and triggers."""

import math
from types import SimpleNamespace

from tests.model.state import ActiveRule, Countdown, OutOfScope


class Reactions:
    muted = False  # cleaning up after an error in `on_end`
    equipping = False  # only live values follow, until the slot is filled
    queued = []  # reactions that wait for the one in progress

    def react(self):
        """Test every standing condition again, until none calls for a change."""
        # A reaction that is waiting may be woken again, and so come after any later task.
        outer = self.queued if self.queued and self.choose([True, False]) else []
        self.follow_maximums()
        while changes := [each for each in self._changes(self.equipping) if each not in outer]:
            self.spend()
            action, *arguments = self.choose(changes)
            if len(changes) > 1 and self.choose([True, False]):
                self.queued = outer + [each for each in changes if self._runs_tasks(*each)]
            action(*arguments)
            self.queued = outer

    def _runs_tasks(self, action, holder, *_):
        if action != self.switch:
            return True
        written = self.written(holder)
        pays = written.get("partial_tick") == "always" and holder.active
        return pays or written.keys() & {"cancels", "abilities"}

    def _changes(self, only_values):
        for actor in self.living():
            for effect in actor.effects:
                if not only_values and self.test(effect, "ends_when"):
                    yield self.end, effect, "ends_when"
                elif not only_values and self.has_lost_its_clock(effect):
                    yield self.end, effect, "expired"
                elif effect.active != self.should_be_active(effect):
                    waits = only_values and self._runs_tasks(self.switch, effect)
                    yield from [] if waits else [(self.switch, effect, not effect.active)]
            if not only_values:
                yield from self._changes_of_runs(actor)

    def has_lost_its_clock(self, effect):
        is_timed = effect.left != math.inf
        return (
            is_timed
            and effect.source.remains
            and self.written(effect).get("clock") == "source.turn"
        )

    def _changes_of_runs(self, actor):
        if "aura" in actor.known and not self.obstacles(self.new_run("aura", actor, actor)):
            yield self.activate, "aura", actor, actor
        for run in actor.runs:
            if run.revoked:
                yield self.end, run, "revoked"
            if self.test(run, "interrupted_by") or not self.test(run, "requires"):
                yield self.end, run, "interrupted"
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
                self.do(task, ActiveRule("events", tag, target, source, target, 1), event=event)
            self.dispatch(event, "after")

    def built_in(self, timing, tag, holder, **fields):
        """Raise a built-in event, which costs nothing in a pack that never listens to it."""
        fields = {name: self.shown(value) for name, value in fields.items()}
        fields |= {"paid": SimpleNamespace(Mana=holder.paid), "free": holder.free}
        event = SimpleNamespace(
            tag=tag, target=holder.owner, source=holder.source, cancelled=False, **fields
        )
        definitions = [*self.pack["effects"].values(), *self.pack["abilities"].values()]
        triggers = [trigger for each in definitions for trigger in each.get("triggers", [])]
        if not self.muted and any(trigger.get(timing) == tag for trigger in triggers):
            self.dispatch(event, timing)
        return event

    def _hearers(self, event, timing):
        """The order, age and holder of each trigger, with its place; or of each wait."""
        for actor in self.state.actors:
            near = {"target": actor is event.target, "source": actor is event.source, "world": True}
            for holder in actor.effects + actor.runs:
                for place, trigger in enumerate(self.written(holder).get("triggers", [])):
                    if trigger.get(timing) == event.tag and near[trigger.get("as", "target")]:
                        yield trigger.get("order", 0), holder.age, holder, place
                for branch in holder.branches if timing == "after" and near["target"] else []:
                    if (branch.waits_for or {}).get("event") == event.tag:
                        yield 0, branch.age, branch, None

    def dispatch(self, event, timing):
        self.react()
        hearers = sorted(self._hearers(event, timing), key=lambda each: each[:2])
        asleep = [each for _, _, each, place in hearers if place is not None and not each.active]
        for _, age, hearer, place in hearers:
            if event.cancelled:
                return
            if place is None:
                same_wait = hearer.age == age and "event" in (hearer.waits_for or {})
                if same_wait and hearer in hearer.run.branches:
                    self.resume(hearer)
            elif hearer.active:
                self._answer(hearer, place, event)
            if any(each.active for each in asleep):
                raise OutOfScope("a trigger woke during an event, so it has no place in the order")

    def _answer(self, holder, place, event):
        trigger = self.written(holder)["triggers"][place]
        if place in holder.rests and holder.rests[place].left > 0:
            self.saw("a trigger is on cooldown")
        elif self.holds(trigger.get("if", True), holder):
            if "cooldown" in trigger:
                holder.rests[place] = Countdown(trigger["cooldown"])
            for task in trigger["do"]:
                self.do(task, holder, event=event)
