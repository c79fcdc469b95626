"""The naive model as a world: operations, a listener, time, and the calls that a game makes."""

import math
import pickle
import random

from tests.model.facts import ActiveRule, Actor, OutOfScope
from tests.model.rules import Rules
from tests.model.timers import Timers

MOST_ACTORS = 12


def answers(step):
    """How often the listener may call back in. During a spawn its own actor may not be there."""
    return 0 if step == ("spawn",) else 3


class NaiveWorld(Rules, Timers):
    """`listener` is an actor's id, the effect, ability or attribute that it watches, and a call."""

    def __init__(self, pack, listener):
        super().__init__(pack)
        self.listener = listener

    def play(self, step):
        """The result of a step and the state after it, unless the order of reactions matters.

        The manual leaves that order open, so where there is a choice several orders are tried.
        """
        before, pack, outcomes = pickle.dumps(self.state), self.pack, []
        try:
            for attempt in range(12):
                self.state = pickle.loads(before)
                self.order, self.chose = random.Random(attempt) if attempt else None, False
                outcomes.append((self._play(step), self.observe(), self._hidden()))
                if outcomes[-1] != outcomes[0]:
                    raise OutOfScope
                if not self.chose:
                    break
        except OutOfScope:
            self.state, self.pack = pickle.loads(before), pack
            raise
        return outcomes[0][0]

    def choose(self, changes):
        self.chose |= len(changes) > 1
        return self.order.choice(changes) if self.order else changes[0]

    def _play(self, step):
        self.failed, self.answers, self.muted = False, answers(step), False
        name, *arguments = step
        result = None
        if name == "tick":
            self.pass_time(*arguments)
        elif name == "turn":
            self.pass_time(arguments[1], arguments[0])
        else:
            result = self.operate(getattr(self, f"call_{name}"), *arguments)
            self.deliver()
            self.fire_timers()
        return "error" if self.failed else result

    def operate(self, action, *arguments):
        """Do something whole, or not at all."""
        before, pack = pickle.dumps(self.state), self.pack
        self.budget, self.queued = 30, []
        actor_id, watched, _ = self.listener
        old = self._watched()
        try:
            result = action(*arguments)
            self.react()
        except ZeroDivisionError:
            self.state, self.pack, self.failed = pickle.loads(before), pack, True
            return "error"
        if not all(1 / 64 <= (self.rate(actor) or 1) <= 64 for actor in self.living()):
            raise OutOfScope  # The runtime's rates have a limit and a finest step.
        for actor in self.living():
            actor.bases = {name: self.base(actor, name) for name in actor.bases}
            actor.cuts = {}
        if old is not None and old != self._watched():
            self.state.records.append((actor_id, watched))
        return result

    def _watched(self):
        actor_id, watched, _ = self.listener
        if watched in self.attributes and actor_id <= len(self.state.actors):
            return self.value(self.actor(actor_id), watched)

    def deliver(self):
        actor_id, watched, (name, *arguments) = self.listener
        while self.state.records:
            if self.state.records.pop(0) == (actor_id, watched) and self.answers:
                self.answers -= 1
                self.operate(getattr(self, f"call_{name}"), *arguments)

    # Calls, which name actors by id

    def actor(self, actor_id):
        return self.state.actors[actor_id - 1]

    def call_spawn(self):
        self.spawn({})

    def spawn(self, given):
        if given and len(self.living()) >= MOST_ACTORS:
            raise OutOfScope
        actor = Actor(len(self.state.actors) + 1)
        actor.grants = [(name, 1) for name in self.pack["actors"]["unit"]["abilities"]]
        self.state.actors.append(actor)
        for name, written in self.attributes.items():
            if "initial" in written:
                actor.bases[name] = given.get(name) or self.own(actor, written["initial"])
        actor.full = actor.bases["Health"]
        if "aura" in self.abilities(actor):
            self.react()
        actor.bases["Health"], actor.full = self.base(actor, "Health"), None

    def call_despawn(self, actor_id):
        actor = self.actor(actor_id)
        if not actor.remains:
            actor.remains = self.values(actor), self.tags(actor)
            for holder in actor.runs + actor.effects:
                self.end(holder)

    def call_apply(self, owner, name, source, level):
        result = self.apply(name, self.actor(owner), self.actor(source), level)
        return result if isinstance(result, set) else set()

    def call_activate(self, owner, name, target):
        result = self.activate(name, self.actor(owner), self.actor(target))
        return result if isinstance(result, set) else set()

    def call_remove(self, owner, wanted, stacks):
        return self.remove(self.picked(wanted, self.actor(owner).effects), stacks or math.inf)

    def call_cancel(self, owner, wanted):
        self.cancel(self.actor(owner), wanted)

    def call_release(self, owner, name):
        for run in self.picked(name, self.actor(owner).runs):
            run.vars["released"] = True
            waiting = [each for each in run.branches if (each.waits_for or {}).get("release")]
            for branch in waiting:
                if branch in run.branches:
                    self.resume(branch)

    def call_emit(self, target, tag, source, fields):
        self.emit(tag, self.actor(target), self.actor(source), fields)

    def call_add_tag(self, owner, tag):
        self.actor(owner).loose.append(tag)

    def call_remove_tag(self, owner, tag):
        if tag in self.actor(owner).loose:
            self.actor(owner).loose.remove(tag)

    def call_set_base(self, owner, name, value):
        self.write(self.actor(owner), name, value, False)

    def call_set_rate(self, owner, rate):
        self.actor(owner).rate = rate

    def call_reload(self, pack):
        self.pack = pack

    # What a game can see

    def observe(self):
        return {"now": self.state.now} | {each.id: self._seen(each) for each in self.living()}

    def _seen(self, actor):
        return {
            "values": self.values(actor),
            "bases": {name: self.base(actor, name) for name in self.attributes},
            "tags": {tag: self.count(actor, tag) for tag in self.pack["tags"]},
            "effects": [
                (each.name, each.source.id, each.level, each.stacks, each.left, each.active)
                for each in actor.effects
            ],
            "running": [(run.name, run.target.id, run.level) for run in actor.runs],
            "abilities": self.abilities(actor),
            "cooling": {
                name: "cooldown"
                in self.unpaid(ActiveRule("abilities", name, actor, actor, actor, 1))
                for name in self.pack["abilities"]
            },
            "rate": self.rate(actor),
            "cues": sum("cues" in self.written(each) for each in self.holders(actor)),
        }

    def _hidden(self):
        """State that shows only later."""
        timers = sorted(self.timers(), key=lambda timer: timer[0].age)
        return [(type(each), actor.id, getattr(each, key)) for each, key, actor, *_ in timers]
