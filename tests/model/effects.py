"""The naive model's effects."""

import math

from tests.model.facts import ActiveRule


class Effects:
    def write(self, actor, name, value, adding):
        if actor.remains:
            return
        base, cut = self.fitted(actor, name)
        actor.bases[name] = inside = self.bounded(actor, name, value)
        actor.cuts.pop(name, None)
        if cut and (adding or value >= cut[1]):
            actor.cuts[name] = cut[0] + min(value, inside) - base, cut[1]
        if name == "Health" and actor.full is not None:
            actor.full = self.value(actor, "MaxHealth") if adding else None

    def change_bases(self, effect, modifiers, times):
        owner = effect.owner
        for modifier, channel, amount in list(self.amounts(effect, modifiers, times)):
            name = modifier["attribute"]
            if meta := self.attributes[name].get("meta"):
                self.emit(meta, owner, effect.source, {"amount": amount})
            else:
                base = self.base(owner, name) if channel == "add" else 0
                self.write(owner, name, base + amount, channel == "add")

    def apply(self, name, owner, source, level):
        """The instance, or the set of reasons against it."""
        self.spend()
        new = ActiveRule("effects", name, owner, source, owner, level)
        written = self.written(new)
        if owner.remains:
            return {"despawned"}
        unmet = {
            "requires": not self.test(new, "requires"),
            "blocked_by": self.test(new, "blocked_by"),
        }
        if any(unmet.values()):
            return {key for key in unmet if unmet[key]}
        new.vars = {var: self.read(formula, new) for var, formula in written["vars"].items()}
        if self.test(new, "ends_when"):
            return {"ends_when"}
        if self.forbids("immune_to", owner, "effects", name):
            return {"immune"}
        timed = written.get("duration", "infinite") != "infinite"
        length = self.duration(new) if timed else 0
        event = self.built_in("before", "Gas.Effect.Applied", new, duration=length)
        if event.cancelled:
            return {"cancelled"}
        if owner.remains:
            return {"despawned"}
        if timed and event.duration <= 0:
            return {"duration"}
        effect, new.left = new, event.duration if timed else math.inf
        if "duration" not in written:
            self.change_bases(new, written["modifiers"], 1)
            self.cancel(owner, written.get("cancels"))
        elif not (effect := self.standing(name, owner, source)):
            effect = self.start(new)
        elif not self.stack(effect, new):
            return {"overflow"}
        if "removes" in written:
            others = [each for each in owner.effects if each is not effect]
            self.remove(self.picked(written["removes"], others))
        if effect.alive:
            self.hook(effect, "on_apply")
        self.built_in(
            "after", "Gas.Effect.Applied", ActiveRule("effects", name, owner, source, owner, 1)
        )
        return effect

    def standing(self, name, owner, source):
        stacking = self.pack["effects"][name].get("stacking")
        for effect in self.picked(name, owner.effects) if stacking is not None else []:
            if stacking.get("by") != "source" or effect.source is source:
                return effect

    def duration(self, effect):
        return self.read(self.written(effect)["duration"], effect)

    def start(self, effect):
        written = self.written(effect)
        effect.age, effect.active = self.next_age(), False
        effect.applied = effect.age
        effect.to_tick = written.get("period", math.inf)
        effect.owner.effects.append(effect)
        if self.should_be_active(effect):
            self.switch(effect, True)
        self.rank(effect)
        self.tick_at_once(effect)
        return effect

    def stack(self, effect, new):
        written = self.written(effect)
        stacking = written["stacking"]
        limit = stacking.get("limit", 1)
        if effect.stacks == limit and "overflow" in stacking:
            if stacking["overflow"] == "clear":
                self.end(effect)
            return False
        effect.source, effect.level, effect.vars = new.source, new.level, new.vars
        effect.applied = self.next_age()
        times = {"duration": new.left, "remaining": effect.left}
        effect.left = self.read(stacking.get("refresh", "duration"), effect, **times)
        effect.stacks = min(effect.stacks + 1, limit)
        if self.test(effect, "ends_when"):
            self.end(effect)
        elif effect.active != self.should_be_active(effect):
            self.switch(effect, not effect.active)
        self.rank(effect)
        if stacking.get("reset_period"):
            effect.to_tick = written["period"]
            self.tick_at_once(effect)
        return True

    def rank(self, effect):
        if "strongest" in self.written(effect):
            for rival in self.picked(effect.name, effect.owner.effects):
                if rival.alive and rival.active != self.should_be_active(rival):
                    self.switch(rival, not rival.active)

    def switch(self, effect, active):
        if not active:
            self.pay_built_up(effect)
        elif self.written(effect).get("partial_tick") == "always":
            effect.to_tick = self.written(effect)["period"]
        effect.active = active
        owner = effect.owner
        if active:
            self.cancel(owner, self.written(effect).get("cancels"))
        elif not owner.remains:
            for name in self.written(effect).get("abilities", []):
                if name not in self.abilities(owner):
                    self.cancel(owner, name)

    def pay_built_up(self, effect):
        written = self.written(effect)
        if written.get("partial_tick") == "always" and effect.active and not self.muted:
            share, effect.to_tick = 1 - effect.to_tick / written["period"], written["period"]
            if share:
                self.tick(effect, share)

    def tick_at_once(self, effect):
        if effect.active and self.written(effect).get("tick_on_apply"):
            self.react()
            self.tick(effect, 1)

    def tick(self, effect, fraction):
        if effect.active:
            modifiers = self.written(effect).get("tick_modifiers", [])
            self.change_bases(effect, modifiers, effect.stacks * fraction)
            self.hook(effect, "on_tick")

    def remove(self, effects, most=math.inf):
        taken = 0
        for effect in effects:
            if effect.alive:
                count = min(effect.stacks, most - taken)
                taken += count
                if count == effect.stacks:
                    self.end(effect)
                else:
                    effect.stacks -= count
                    self.trim_bindings(effect)
        return taken

    def trim_bindings(self, effect):
        holders = [each for actor in self.state.actors for each in actor.effects + actor.runs]
        left = effect.stacks
        for parent in sorted(holders, key=lambda each: -each.age):
            if effect in parent.bound:
                parent.bound[effect] = min(parent.bound[effect], left)
                left -= parent.bound[effect]

    def end(self, holder, failed=False):
        """End an effect or a run."""
        if not holder.alive:
            return
        if not failed:
            self.pay_built_up(holder)
        owner, was_active = holder.owner, holder.active
        holder.alive, holder.active, holder.branches = False, False, []
        self.state.records.append((owner.id, holder.name))
        if holder.section == "abilities":
            owner.runs.remove(holder)
        else:
            owner.effects.remove(holder)
            if was_active:
                self.switch(holder, False)
            self.rank(holder)
        for effect, stacks in holder.bound.items():
            self.remove([effect], stacks)
        if not self.muted:
            self.hook(holder, "on_end")
        kind = {"effects": "Effect", "abilities": "Ability"}[holder.section]
        self.built_in("after", f"Gas.{kind}.Ended", holder)
