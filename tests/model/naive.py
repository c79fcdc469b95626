"""The naive model as a world: steps, operations, a listener, and what a game can see."""

import pickle
import random

from tests.model.abilities import Abilities
from tests.model.attributes import Attributes
from tests.model.auras import Auras
from tests.model.calls import Calls
from tests.model.cooldowns import Cooldowns
from tests.model.effects import Effects
from tests.model.facts import Facts
from tests.model.formulas import Formulas
from tests.model.grants import Grants
from tests.model.reactions import Reactions
from tests.model.stacking import Stacking
from tests.model.state import OutOfScope
from tests.model.stats import Stats
from tests.model.tasks import Tasks
from tests.model.timers import Timers
from tests.model.transfers import Transfers


def answers(step):
    """How often the listener may call back in. During a spawn its own actor may not be there."""
    return 0 if step == ("spawn",) else 3


class NaiveWorld(
    *(Facts, Formulas, Attributes, Stats),
    *(Effects, Stacking, Transfers, Auras),
    *(Abilities, Grants, Cooldowns),
    *(Reactions, Tasks, Timers, Calls),
):
    """A `listener` is an actor's id, the effect, ability or attribute to watch, and a call."""

    def __init__(self, pack, listener):
        super().__init__(pack)
        self.listener = listener or (0, None, None)

    def play(self, step, orders=12):
        """The result of a step, unless the order of reactions matters.

        The manual leaves that order open, so where there is a choice several orders are tried.
        """
        before, pack, outcomes = pickle.dumps(self.state), self.pack, []
        try:
            for attempt in range(orders):
                self.state = pickle.loads(before)
                self.state.ended.clear()
                self.state.sparks.clear()
                self.state.seen.clear()
                self.attempt, self.order, self.chose = attempt, random.Random(attempt), False
                self.answers = answers(step)
                result = self._play(*step)
                if not attempt and not self.chose:
                    return result
                outcomes.append((result, self.observe(), self.heard(), self._hidden()))
                if outcomes[-1] != outcomes[0]:
                    raise OutOfScope("the order of reactions matters")
        except OutOfScope:
            self.state, self.pack = pickle.loads(before), pack
            raise
        return result

    def choose(self, changes):
        """Any one of these: the manual leaves the choice open."""
        self.chose |= len(changes) > 1
        return self.order.choice(changes) if self.attempt > 1 else changes[-self.attempt]

    def _play(self, name, *arguments):
        self.failed, self.muted, result = False, False, None
        if name == "preview":
            return self._preview(*arguments)
        if name == "tick":
            self.pass_time(*arguments)
        elif name == "turn":
            self.pass_time(arguments[1], arguments[0])
        else:
            result = self.operate(self.call, name, *arguments)
            self.deliver()
            self.fire_timers()
        return "error" if self.failed else result

    def _preview(self, steps):
        before, self.answers = pickle.dumps(self.state), 0
        shown = [self._play(*step) for step in steps], self.observe()
        self.state = pickle.loads(before)
        self.saw("a preview")
        return shown

    def operate(self, action, *arguments):
        """Do something whole, or not at all."""
        before, pack = pickle.dumps(self.state), self.pack
        self.budget, self.queued, self.tried = 30, [], []
        actor_id, watched, _ = self.listener
        old = self._watched()
        try:
            result = action(*arguments)
            self.react()
            self.settle_auras()
        except ZeroDivisionError:
            self.state, self.pack, self.failed = pickle.loads(before), pack, True
            return "error"
        if not all(1 / 64 <= (self.rate(actor) or 1) <= 64 for actor in self.living()):
            raise OutOfScope("the engine's rates have a limit and a finest step")
        for actor in self.living():
            self.forget_cuts(actor)
        if old is not None and old != self._watched():
            self.state.records.append((actor_id, watched))
        return result

    def _watched(self):
        actor_id, watched, _ = self.listener
        if watched in self.attributes and actor_id <= len(self.state.actors):
            return self.value(self.actor(actor_id), watched)

    def deliver(self):
        actor_id, watched, call = self.listener
        while self.state.records:
            if self.state.records.pop(0) == (actor_id, watched) and self.answers:
                self.answers -= 1
                self.operate(self.call, *call)

    # What a game can see

    def observe(self):
        return {"now": self.state.now} | {each.id: self._seen(each) for each in self.living()}

    def heard(self):
        """What listeners were told of the last step."""
        glows = {
            actor.id: sum(
                "Glow" in self.written(each).get("cues", []) for each in self.holders(actor)
            )
            for actor in self.living()
        }
        return {
            "ended": sorted(self.state.ended),
            "glows": glows,
            "sparks": sorted(self.state.sparks),
        }

    def _seen(self, actor):
        return {
            "values": self.values(actor),
            "bases": {name: self.base(actor, name) for name in self.attributes_of(actor)},
            "tags": {tag: self.count(actor, tag) for tag in self.pack["tags"]},
            "effects": [self._effect(each) for each in actor.effects],
            "running": [(run.name, run.target.id, run.level, run.paid) for run in actor.runs],
            "granted": self.abilities(actor),
            "abilities": {name: self._ability(actor, name) for name in self.pack["abilities"]},
            "rate": self.rate(actor),
        }

    def _effect(self, effect):
        about = {"name": effect.name, "source": effect.source.id, "slot": effect.slot}
        return about | self.numbers(effect) | {"rate": self.own_rate(effect), "vars": effect.vars}

    def _ability(self, actor, name):
        run, listed = self.new_run(name, actor, actor), self.cooldowns(name)
        seen = {
            "level": run.level,
            "base_level": self.base_level(actor, name),
            "cost": self.cost(run),
            "cooldown": max((self.cooldown_time(run, each) for each in listed.values()), default=0),
            "vars": run.vars,
            "suppressed": self.is_suppressed(actor, name),
            "ready": "cooldown" not in self.unpaid(run),
        }
        for key, written in listed.items() if len(listed) == 1 else []:
            most, cooldown = self.charges(actor, name, written), actor.cooldowns.get(key)
            seen["charges"] = max(most - cooldown.spent, 0) if cooldown else most, most
            seen["next"] = cooldown.recharging[0].left / self.recovery(cooldown) if cooldown else 0
        return seen

    def _hidden(self):
        """State that shows only later."""
        timers = sorted(self.timers(), key=lambda timer: timer.thing.age if timer.thing else 0)
        timers = [(type(each.thing), each.actor.id, each.countdown.left) for each in timers]
        effects = [effect for actor in self.living() for effect in actor.effects]
        auras = [each.held_by in effects and effects.index(each.held_by) for each in effects]
        return timers, auras, [each.known for each in self.living()]
