"""The naive model's costs, cooldowns and charges."""

from tests.model.state import Cooldown, Countdown


class Cooldowns:
    def cooldowns(self, name):
        listed = self.pack["abilities"][name].get("cooldown", [])
        return {written.get("tag", name): written for written in listed}

    def terms(self, cooldown):
        return self.cooldowns(cooldown.ability)[cooldown.key]

    def cost(self, run):
        listed = self.written(run).get("cost", {})
        return {name: self.stat(run, f"cost.{name}", each) for name, each in listed.items()}

    def cooldown_time(self, run, written):
        return self.stat(run, "cooldown", written["time"], written.get("tag"))

    def charges(self, actor, name, written):
        run = self.new_run(name, actor, actor)
        return self.stat(run, "charges", written.get("charges", 1), written.get("tag"))

    def most_charges(self, cooldown):
        return self.charges(cooldown.owner, cooldown.ability, self.terms(cooldown))

    def is_empty(self, cooldown):
        return cooldown.spent >= self.most_charges(cooldown)

    def recovery(self, cooldown):
        run = self.new_run(cooldown.ability, cooldown.owner, cooldown.owner)
        return self.read(self.terms(cooldown).get("recovery", 1), run)

    def unpaid(self, run):
        owner, reasons = run.owner, set()
        if run.free:
            return reasons
        for key in self.cooldowns(run.name):
            if key in owner.cooldowns and self.is_empty(owner.cooldowns[key]):
                reasons.add("cooldown")
        for name, amount in self.cost(run).items():
            if amount > min(self.base(owner, name), self.value(owner, name)):
                reasons.add("cost")
        return reasons

    def pay(self, run, cost):
        owner = run.owner
        if run.free:
            return
        for key, written in self.cooldowns(run.name).items():
            if time := self.cooldown_time(run, written):
                self._spend_charge(run, key, time)
        for name, amount in cost.items():
            run.paid += amount
            self.write(owner, name, self.base(owner, name) - amount, True)

    def _spend_charge(self, run, key, time):
        fresh = Cooldown(key, run.name, run.owner, self.next_age())
        cooldown = run.owner.cooldowns.setdefault(key, fresh)
        cooldown.ability, cooldown.time, cooldown.spent = run.name, time, cooldown.spent + 1
        self._fill_places(cooldown)
        return cooldown

    def _fill_places(self, cooldown):
        wanted = min(cooldown.spent, self.terms(cooldown).get("parallel", 1))
        self.saw("charges come back side by side", wanted > 1)
        cooldown.recharging += [Countdown(cooldown.time) for _ in range(wanted)]
        cooldown.recharging[:] = sorted(cooldown.recharging[:wanted], key=lambda each: each.left)
        if not cooldown.spent:
            del cooldown.owner.cooldowns[cooldown.key]

    def recharge(self, cooldown):
        self.saw("charges fall while spent", cooldown.spent > self.most_charges(cooldown))
        cooldown.spent = min(cooldown.spent, self.most_charges(cooldown)) - 1
        del cooldown.recharging[0]
        self._fill_places(cooldown)

    def retime_cooldowns(self, actor, name, new_time):
        """`new_time` gives the seconds to the next charge from what they were."""
        listed = self.cooldowns(name)
        for key, written in listed.items():
            if cooldown := actor.cooldowns.get(key):
                self.saw("a running cooldown is retimed")
                recovery = self.recovery(cooldown)
                self._retime(cooldown, new_time(cooldown.recharging[0].left / recovery) * recovery)
            elif new_time(0) > 0 and (key == name or name not in listed):
                self.saw("a ready cooldown is retimed")
                run = self.new_run(name, actor, actor)
                cooldown = self._spend_charge(run, key, self.cooldown_time(run, written))
                self._retime(cooldown, new_time(0) * self.recovery(cooldown))

    def _retime(self, cooldown, left):
        while left <= 0 and cooldown.spent:
            self.recharge(cooldown)
            left += cooldown.recharging[0].left if cooldown.spent else 0
        for place, each in enumerate(cooldown.recharging):
            each.left = max(each.left, left) if place else left
