"""The naive model's time: every timer counts down, and fires when it reaches zero."""

from typing import NamedTuple

from tests.model.state import ActiveRule, Actor, Branch, Cooldown, Countdown, OutOfScope

TICK, EXPIRY, WAIT = range(3)


class Timer(NamedTuple):
    countdown: Countdown
    thing: object  # what it fires for, or None if it is only read
    actor: Actor  # whose clock it runs on
    clock: str | None
    speed: float = 1


class Timers:
    def timers(self):
        for actor in self.living():
            for effect in actor.effects:
                yield from self._timers_of(effect)
            for each in actor.cooldowns.values():
                clock, speed = self.terms(each).get("clock"), self.recovery(each)
                yield from (Timer(charge, each, actor, clock, speed) for charge in each.recharging)
            for run in actor.runs:
                yield from (Timer(branch.wait, branch, actor, None) for branch in run.branches)
                yield from (Timer(rest, None, actor, None) for rest in run.rests.values())

    def _timers_of(self, effect):
        written, actor = self.written(effect), effect.owner
        clock = written.get("clock", "world" if "clock_rate" in written else None)
        if clock == "source.turn":
            actor, clock = effect.source, "turn"
        rate = self.own_rate(effect)
        for end in effect.ends:
            yield Timer(end, effect, actor, clock, rate)
        yield Timer(effect.beat, effect, actor, clock, rate)
        yield Timer(effect.lived, None, actor, clock, rate)
        yield from (Timer(rest, None, actor, clock) for rest in effect.rests.values())

    def own_rate(self, effect):
        written = self.written(effect)
        rate = self.read(written.get("rate", 1), effect)
        for other in (
            self.holders(effect.owner) if self.is_timed(effect) or "period" in written else []
        ):
            for each in self.written(other).get("effect_rates", []):
                if other is not effect and self.picks(each["of"], "effects", effect.name):
                    self.saw("an effect sets another's rate")
                    rate *= self.read(each["rate"], other)
        return rate

    def pass_time(self, amount, turn_of=None):
        while amount:
            amount -= self._count_down(amount, turn_of)
            self.fire_timers()

    def _count_down(self, most, turn_of):
        """Go on until a timer reaches zero, and return how far that was."""
        moving = []
        for each in self.timers():
            in_turn = each.actor.id == turn_of and each.clock == "turn"
            if pace := in_turn if turn_of else self.rate(each.actor, each.clock):
                moving += [(each, pace * each.speed)] * bool(each.speed)
                if isinstance(each.thing, ActiveRule):
                    self.saw("an effect runs at its own rate", self.own_rate(each.thing) != 1)
                    self.saw("an effect counts its source's turns", each.actor != each.thing.owner)
        step = min([most, *(each.countdown.left / speed for each, speed in moving if each.thing)])
        for each, speed in moving:
            if step * speed * 512 % 1 or step * 512 % 1:
                raise OutOfScope("finer than the engine's time")
            each.countdown.left -= step * speed
        self.state.now += 0 if turn_of else step
        return step

    def advance(self, actor, amount):
        """The task: what it makes due fires before the next task."""
        while amount and not actor.remains:
            if any(self._due(actor)):
                raise OutOfScope("a timer that is due already fires after the operation")
            amount -= self._count_down(amount, actor.id)
            reached = {thing for *_, thing in self._due(actor)}
            while due := [each for each in self._due(actor) if each[2] in reached]:
                self.spend()
                self._fire(min(due, key=lambda each: each[:2])[2])
                self.react()

    def _owed(self, effect):
        """The share of a tick that is due now."""
        if effect.beat.left == 0 or (effect.left == 0 and self.written(effect).get("partial_tick")):
            return self.built_up(effect)

    def _due(self, turn_of=None):
        """The phase and age of each timer that is due, or of those on one actor's turns."""
        for countdown, thing, actor, clock, _ in self.timers():
            if not thing or (turn_of and (actor, clock) != (turn_of, "turn")):
                continue
            if isinstance(thing, ActiveRule) and self._owed(thing):
                yield TICK, thing.age, thing
            elif countdown.left == 0:
                yield WAIT if isinstance(thing, Branch) else EXPIRY, thing.age, thing

    def _first_due(self):
        return min(self._due(), key=lambda each: each[:2], default=(0, 0, None))[2]

    def fire_timers(self):
        for _ in range(100):
            if not self._first_due():
                return
            attempts = [(self._fire,), (self._abandon, False), (self._abandon, True)]
            if all(self.operate(*attempt) == "error" for attempt in attempts):
                raise OutOfScope("a timer cannot be cleared")
            self.deliver()
        raise OutOfScope("too long")

    def _fire(self, thing=None):
        thing = thing or self._first_due()
        if isinstance(thing, Branch):
            self.resume(thing)
        elif isinstance(thing, Cooldown):
            self.recharge(thing)
        elif fraction := self._owed(thing):
            self.tick(thing, fraction)
            self.restart_period(thing)
        else:
            self.expire(thing)

    def _abandon(self, muted):
        thing = self._first_due()
        if isinstance(thing, Cooldown):
            raise OutOfScope("a recharge fails")
        if isinstance(thing, ActiveRule) and self._owed(thing):
            thing.beat.left = thing.period  # That tick is skipped.
            return
        if isinstance(thing, ActiveRule) and self.expiring(thing) < thing.stacks:
            return self._fire()
        self.muted = muted
        self.end(thing.run if isinstance(thing, Branch) else thing, "error")
        self.muted = False
