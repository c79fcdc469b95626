"""The naive model's stacks, and the bindings that own them."""

from tests.model.state import Countdown


class Stacking:
    def stacking(self, effect):
        return self.written(effect).get("stacking", {})

    def standing(self, new):
        """The instance that an application joins."""
        if new.slot or "stacking" not in self.written(new):
            return None
        by = self.stacking(new).get("by", "target")
        shared = [by] if isinstance(by, str) else by
        others = [each for each in self.picked(new.name, new.owner.effects) if not each.slot]
        for effect in others:
            if all(self.read(name, effect) == self.read(name, new) for name in shared):
                return effect
        self.saw("stacks are kept apart by a value", others and shared != ["source"])

    def stack_limit(self, new):
        if "stacking" not in self.written(new):
            return new.stacks
        return self.stat(new, "stack_limit", self.stacking(new).get("limit", 1))

    def first_stacks(self, effect):
        effect.stacks = min(effect.stacks, self.stack_limit(effect))
        if self.stacking(effect).get("expire") == "each":
            effect.ends = [Countdown(effect.left) for _ in range(effect.stacks)]

    def stack(self, effect, new):
        """Join an application to an instance, or give the reason against it."""
        stacking, limit = self.stacking(effect), self.stack_limit(new)
        if not self.holds(stacking.get("if", True), new, this=effect):
            self.saw("stacking's if refuses")
            return "if"
        if effect.stacks >= limit and "overflow" in stacking:
            if stacking["overflow"] == "clear":
                self.end(effect, "overflow")
            return "overflow"
        self._merge(effect, new)
        effect.applied = self.next_age()
        effect.stacks = min(effect.stacks + new.stacks, limit)
        self.trim_bindings(effect)
        self._refresh(effect, new)
        self.lend_abilities(effect)
        if self.test(effect, "ends_when"):
            self.end(effect, "ends_when")
        elif self.has_lost_its_clock(effect):
            self.end(effect, "expired")
        elif effect.active != self.should_be_active(effect):
            self.switch(effect, not effect.active)
        self.rank(effect)
        if stacking.get("reset_period"):
            self.restart_period(effect)
        usual = stacking.get("reset_period") and self.written(effect).get("tick_on_apply")
        if stacking.get("tick", usual):
            self.saw("a further stack ticks", "tick" in stacking)
            self.tick_at_once(effect)

    def _merge(self, effect, new):
        merge = self.stacking(effect).get("merge", {})
        self.saw("stacks merge", merge)
        kept = {name: self.read(formula, new, this=effect) for name, formula in merge.items()}
        effect.source, effect.level = kept.pop("source", new.source), kept.pop("level", new.level)
        effect.vars = new.vars | kept

    def _refresh(self, effect, new):
        if self.stacking(effect).get("expire") == "each":
            fresh = [Countdown(new.left) for _ in range(new.stacks)]
            effect.ends = effect.ends + fresh
            effect.ends = self._soonest_first(effect)[-effect.stacks :]
        else:
            refresh = self.stacking(effect).get("refresh", "duration")
            left = self.read(refresh, effect, duration=new.left, remaining=effect.left)
            effect.ends = [Countdown(left)]

    def _soonest_first(self, effect):
        return sorted(effect.ends, key=lambda each: each.left)

    def drop_stacks(self, effect, count):
        effect.stacks -= count
        if self.stacking(effect).get("expire") == "each":
            effect.ends = self._soonest_first(effect)[count:]
        self.trim_bindings(effect)

    def expiring(self, effect):
        """How many stacks go now that a countdown has ended."""
        match self.stacking(effect).get("expire"):
            case "one":
                return 1
            case "each":
                return sum(each.left == 0 for each in effect.ends)
        return effect.stacks

    def expire(self, effect):
        count = self.expiring(effect)
        if count == effect.stacks:
            return self.end(effect, "expired")
        if self.stacking(effect)["expire"] == "one":
            effect.ends = [Countdown(self.duration(effect))]
        else:
            self.saw("a stack expires by its own timer")
        self.drop_stacks(effect, count)

    def bind(self, holder, effect, stacks):
        if stacks > 0 and holder.alive:
            holder.bound[effect] = holder.bound.get(effect, 0) + stacks
            self.trim_bindings(effect)
        elif stacks > 0:
            self.remove([effect], stacks, "unbound")

    def parents(self, effect):
        holders = [each for actor in self.state.actors for each in actor.effects + actor.runs]
        return [each for each in holders if each.bound.get(effect)]

    def trim_bindings(self, effect):
        left = effect.stacks
        for parent in sorted(self.parents(effect), key=lambda each: -each.age):
            parent.bound[effect] = min(parent.bound[effect], left)
            left -= parent.bound[effect]
