"""The naive model's time: every timer counts down, and fires when it reaches zero."""

from tests.model.facts import ActiveRule, Branch, Cooldown, OutOfScope

TICK, EXPIRY, WAIT = range(3)


class Timers:
    def timers(self):
        """Each countdown: what it belongs to, its field, its actor, its clock, and its speed."""
        for actor in self.living():
            for effect in actor.effects:
                written = self.written(effect)
                clock = written.get("clock", "world" if "clock_rate" in written else None)
                yield effect, "left", actor, clock, 1
                yield effect, "to_tick", actor, clock, 1
            for each in actor.cooldowns.values():
                yield each, "left", actor, each.written.get("clock"), self.recovery(each)
            for run in actor.runs:
                for branch in run.branches:
                    yield branch, "left", actor, None, 1

    def pass_time(self, amount, turn_of=None):
        while amount:
            amount -= self._count_down(amount, turn_of)
            self.fire_timers()

    def _count_down(self, most, turn_of):
        """Go on until a timer reaches zero, and return how far that was."""
        speeds = {}
        for thing, key, actor, clock, speed in self.timers():
            in_turn = actor.id == turn_of and clock == "turn"
            speeds[thing, key] = speed * (in_turn if turn_of else self.rate(actor, clock))
        moving = {timer: speed for timer, speed in speeds.items() if speed}
        step = min([most, *(getattr(*timer) / speed for timer, speed in moving.items())])
        for timer, speed in moving.items():
            if step * speed * 512 % 1 or step * 512 % 1:
                raise OutOfScope  # finer than the runtime's time
            setattr(*timer, getattr(*timer) - step * speed)
        self.state.now += 0 if turn_of else step
        return step

    def advance(self, actor, amount):
        """The task: what it makes due fires before the next task."""
        while amount and not actor.remains:
            if any(self._due(actor)):
                raise OutOfScope  # A timer that is due already fires after the operation.
            amount -= self._count_down(amount, actor.id)
            reached = {thing for *_, thing in self._due(actor)}
            while due := [each for each in self._due(actor) if each[2] in reached]:
                self.spend()
                self._fire(min(due, key=lambda each: each[:2])[2])
                self.react()

    def _owed(self, effect):
        """The share of a tick that is due now."""
        written = self.written(effect)
        if effect.to_tick == 0 or (effect.left == 0 and written.get("partial_tick")):
            return 1 - effect.to_tick / written["period"]

    def _due(self, turn_of=None):
        """The phase and age of each timer that is due, or of those on one actor's turns."""
        for thing, key, actor, clock, _ in self.timers():
            if turn_of and (actor, clock) != (turn_of, "turn"):
                continue
            if isinstance(thing, ActiveRule) and self._owed(thing):
                yield TICK, thing.age, thing
            elif getattr(thing, key) == 0:
                yield WAIT if isinstance(thing, Branch) else EXPIRY, thing.age, thing

    def _first_due(self):
        return min(self._due(), key=lambda each: each[:2], default=(0, 0, None))[2]

    def fire_timers(self):
        for _ in range(100):
            if not self._first_due():
                return
            attempts = [(self._fire,), (self._abandon, False), (self._abandon, True)]
            if all(self.operate(*attempt) == "error" for attempt in attempts):
                raise OutOfScope
            self.deliver()
        raise OutOfScope

    def _fire(self, thing=None):
        thing = thing or self._first_due()
        if isinstance(thing, Branch):
            self.resume(thing)
        elif isinstance(thing, Cooldown):
            thing.spent, thing.left = thing.spent - 1, thing.written["time"]
            owner = thing.owner
            owner.cooldowns = {key: each for key, each in owner.cooldowns.items() if each.spent}
        elif fraction := self._owed(thing):
            self.tick(thing, fraction)
            thing.to_tick = self.written(thing)["period"]
        elif self._loses_one_stack(thing):
            thing.stacks, thing.left = thing.stacks - 1, self.duration(thing)
        else:
            self.end(thing)

    def _loses_one_stack(self, effect):
        return self.written(effect).get("stacking", {}).get("expire") and effect.stacks > 1

    def _abandon(self, muted):
        thing = self._first_due()
        if isinstance(thing, Cooldown):
            raise OutOfScope
        if isinstance(thing, ActiveRule) and self._owed(thing):
            thing.to_tick = self.written(thing)["period"]  # That tick is skipped.
            return
        if isinstance(thing, ActiveRule) and self._loses_one_stack(thing):
            return self._fire()
        self.muted = muted
        self.end(thing.run if isinstance(thing, Branch) else thing, failed=True)
        self.muted = False
