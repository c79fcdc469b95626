"""The naive model's effects: how they start, switch on and off, tick and end."""

import math

from tests.model.state import ActiveRule, Countdown, OutOfScope


class Effects:
    def new_effect(self, name, owner, source, level, inherited=False):
        """An application. A level that it takes from what applies it is not modified again."""
        new = ActiveRule("effects", name, owner, source, owner, level)
        new.level = level if inherited else self.modified(new, "level", level)
        return new

    def apply(self, new, given=None, left=None):
        """The instance, or the set of reasons against it. A copy brings its vars and time."""
        self.spend()
        owner, written = new.owner, self.written(new)
        if reasons := self._refusals(new, given):
            return reasons
        timed = self.is_timed(new)
        length = 0 if not timed else self.duration(new) if left is None else left
        event = self.built_in("before", "Gas.Effect.Applied", new, duration=length)
        if event.cancelled:
            return {"cancelled"}
        if owner.remains:
            return {"despawned"}
        if timed and event.duration <= 0:
            return {"duration"}
        new.length = event.duration
        new.ends = [Countdown(event.duration if timed and not new.held_by else math.inf)]
        heard, effect = ActiveRule("effects", new.name, owner, new.source, owner, 1), new
        if "duration" not in written:
            self.change_bases(new, written["modifiers"], new.stacks)
            self.cancel(owner, written.get("cancels"))
        elif not (effect := self.standing(new)):
            effect = self.start(new)
        elif reason := self.stack(effect, new):
            return {reason}
        if "removes" in written:
            others = [each for each in owner.effects if each is not effect]
            self.dispel(self.picked(written["removes"], others), by=effect.source)
        if effect.alive:
            self.hook(effect, "on_apply")
        for cue in written.get("cues", []) if "duration" not in written else []:
            self.react()
            self.state.sparks.append((owner.id, self.read(cue["magnitude"], effect)))
        self.built_in("after", "Gas.Effect.Applied", heard)
        return effect

    def _refusals(self, new, given):
        if new.owner.remains:
            return {"despawned"}
        unmet = {
            "requires": not self.test(new, "requires"),
            "blocked_by": self.test(new, "blocked_by"),
        }
        if any(unmet.values()):
            return {key for key in unmet if unmet[key]}
        self.work_out_vars(new, given)
        if self.test(new, "ends_when"):
            return {"ends_when"}
        if self.forbids("immune_to", new.owner, "effects", new.name):
            return {"immune"}

    def duration(self, effect):
        return self.stat(effect, "duration", self.written(effect)["duration"])

    def start(self, effect):
        effect.age, effect.active = self.next_age(), False
        effect.applied = effect.age
        self.first_stacks(effect)
        self.restart_period(effect)
        effect.owner.effects.append(effect)
        if self.should_be_active(effect):
            self.switch(effect, True)
        self.rank(effect)
        if effect.active and "aura" in self.written(effect):
            self.react()
            self.match_aura(effect)
        if self.written(effect).get("tick_on_apply"):
            self.tick_at_once(effect)
        return effect

    # Inhibition

    def is_able(self, effect):
        suppressed = self.forbids("suppresses", effect.owner, "effects", effect.name, but=effect)
        self.saw("an effect is suppressed", suppressed)
        return not suppressed and self.test(effect, "active_while")

    def should_be_active(self, effect):
        strongest = self.written(effect).get("strongest")
        if not strongest:
            return self.is_able(effect)
        able = list(filter(self.is_able, self.picked(effect.name, effect.owner.effects)))
        able.sort(key=lambda each: -self.read(strongest["by"], each))
        return effect in able[: strongest["count"]]

    def rank(self, effect):
        if "strongest" in self.written(effect):
            for rival in self.picked(effect.name, effect.owner.effects):
                if rival.alive and rival.active != self.should_be_active(rival):
                    self.switch(rival, not rival.active)

    def switch(self, effect, active):
        if not active:
            self.pay_built_up(effect)
        elif self.written(effect).get("partial_tick") == "always":
            self.restart_period(effect)
        effect.active = active
        self.lend_abilities(effect)
        if active:
            self.cancel(effect.owner, self.written(effect).get("cancels"))

    # Ticks

    def restart_period(self, effect):
        if period := self.written(effect).get("period"):
            effect.beat.left = effect.period = self.stat(effect, "period", period)

    def built_up(self, effect):
        return 1 - effect.beat.left / effect.period

    def pay_built_up(self, effect):
        if self.written(effect).get("partial_tick") == "always" and effect.active:
            share, effect.beat.left = self.built_up(effect), effect.period
            if share and not self.muted:
                self.tick(effect, share)

    def tick_at_once(self, effect):
        if effect.active:
            self.react()
            self.tick(effect, 1)

    def tick(self, effect, fraction):
        if self.equipping and self.test(effect, "ends_when"):
            raise OutOfScope("an effect that is waiting to end need not follow live values")
        if effect.active:
            effect.ticks += 1
            modifiers = self.written(effect).get("tick_modifiers", [])
            self.change_bases(effect, modifiers, effect.stacks * fraction)
            self.hook(effect, "on_tick")

    # Changing a running effect

    def set_field(self, effect, field, value):
        self.saw("an effect's field is set")
        if field == "level":
            effect.level = value
            self.lend_abilities(effect)
        elif field == "remaining":
            self.retime(effect, value)
        elif field == "next_tick":
            effect.beat.left = max(value, 0) if effect.period else math.inf
        else:
            effect.vars[field.removeprefix("vars.")] = value

    def retime(self, effect, left):
        if effect.left != math.inf:
            effect.length = max(effect.length, left)
            moved = max(left, 0) - effect.left
            for each in effect.ends:
                each.left = max(each.left + moved, 0)

    # Ending

    def dispel(self, effects, most=math.inf, by=None):
        self.saw("a dispel passes equipment by", any(each.slot for each in effects))
        return self.remove([each for each in effects if not each.slot], most, "removed", by)

    def remove(self, effects, most, reason, by=None):
        taken = 0
        for effect in effects:
            if effect.alive:
                count = min(effect.stacks, most - taken)
                taken += count
                if count == effect.stacks:
                    self.end(effect, reason, by)
                else:
                    self.drop_stacks(effect, count)
        return taken

    def end(self, holder, reason, by=None):
        """End an effect or a run."""
        if not holder.alive:
            return
        if reason != "error":
            self.pay_built_up(holder)
        owner = holder.owner
        holder.alive, holder.active, holder.branches = False, False, []
        self.state.records.append((owner.id, holder.name))
        self.state.ended.append((owner.id, holder.name, reason))
        if holder.section == "abilities":
            owner.runs.remove(holder)
        else:
            owner.effects.remove(holder)
            self.lend_abilities(holder)
            self.rank(holder)
            self.match_aura(holder)
        for effect, stacks in holder.bound.items():
            self.remove([effect], stacks, "unbound")
        if not self.muted:
            self.hook(holder, "on_end", reason=reason, by=by or owner)
        kind = {"effects": "Effect", "abilities": "Ability"}[holder.section]
        self.built_in("after", f"Gas.{kind}.Ended", holder, by=by or owner)
