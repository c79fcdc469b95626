"""The naive model's attributes, worked out afresh on every read."""

import math

from tests.model.formulas import compiled

COMBINE = "(base + add) * (1 + percent / 100) * multiply + add_final"
NOT_CHANNELS = {"attribute", "of", "only", "stat", "if", "priority", "per_stack"}


def combined(base, amounts, combine=COMBINE):
    """`amounts` has each modifier's channel, amount and rank among overrides."""
    channels = {"add": 0, "percent": 0, "multiply": 1, "add_final": 0, "slow": 0}
    overrides = []
    for channel, amount, rank in amounts:
        if channel == "override":
            overrides.append((rank, len(overrides), amount))
        elif channel == "multiply":
            channels[channel] *= amount
        elif channel == "slow":
            channels[channel] = max(channels[channel], amount)
        else:
            channels[channel] += amount
    return max(overrides)[-1] if overrides else eval(compiled(combine), {"base": base, **channels})


class Attributes:
    @property
    def attributes(self):
        first, *others = self.pack["attribute_sets"].values()
        return first | others[0] if others else first

    def attributes_of(self, actor):
        return [name for each in actor.sets for name in self.pack["attribute_sets"][each]]

    def own(self, actor, formula):
        """One of an attribute's own formulas, which names its siblings."""
        if not isinstance(formula, str):
            return formula
        code = compiled(formula)
        return eval(code, {name: self.value(actor, name) for name in code.co_names})

    def maximum(self, actor, name):
        return self.own(actor, self.attributes[name].get("max", math.inf))

    def bounded(self, actor, name, value):
        low = self.attributes[name].get("min", -math.inf)
        return max(min(value, self.maximum(actor, name)), low)

    def base(self, actor, name):
        written = self.attributes[name]
        if written.get("keeps_share"):
            self.saw("a share is kept", self.maximum(actor, name) != actor.bases[written["max"]])
            return actor.bases[name] * self.maximum(actor, name)
        stored = written.get("derived") or self.fitted(actor, name)[0]
        return self.bounded(actor, name, self.own(actor, stored))

    def fitted(self, actor, name):
        """A base under its maximum as that now stands, and what the maximum has cut off it."""
        base, cut = actor.bases.get(name, 0), actor.cuts.get(name)
        high = max(self.maximum(actor, name), 0)
        if name == "Health" and actor.full is not None:
            return min(base + high - actor.full, high), None
        if cut and cut[0] > base and high > cut[1]:
            base, cut = min(cut[0], base + high - cut[1]), (cut[0], high)
        if base > high:
            base, cut = high, (max(base, cut[0]) if cut else base, high)
        return base, cut

    def follow_maximums(self):
        for actor in self.living():
            if "Health" in actor.bases and actor.full is None:
                actor.bases["Health"], actor.cuts["Health"] = self.fitted(actor, "Health")

    def amounts(self, effect, modifiers, times):
        """Each modifier that counts, with its channel, its amount and its rank among overrides."""
        for modifier in modifiers:
            if self.holds(modifier.get("if", True), effect):
                (channel,) = modifier.keys() - NOT_CHANNELS
                amount = self.read(modifier[channel], effect)
                n = times if modifier.get("per_stack", True) else 1
                scaled = {"multiply": amount**n, "override": amount, "slow": amount}
                rank = modifier.get("priority", 0), effect.applied
                yield modifier, (channel, scaled.get(channel, amount * n), rank)

    def value(self, actor, name):
        if actor.remains:
            return actor.remains.values[name]
        amounts = []
        for effect in self.holders(actor):
            listed = self.written(effect).get("modifiers", [])
            own = [each for each in listed if each.get("attribute") == name]
            amounts += [amount for _, amount in self.amounts(effect, own, effect.stacks)]
        combine = self.attributes[name].get("combine", COMBINE)
        value = combined(self.base(actor, name), amounts, combine)
        return self.bounded(actor, name, value)

    def values(self, actor):
        return {name: self.value(actor, name) for name in self.attributes_of(actor)}

    def write(self, actor, name, value, adding):
        if actor.remains:
            return
        if self.attributes[name].get("keeps_share"):
            actor.bases[name] = self.bounded(actor, name, value) / self.maximum(actor, name)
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
        for modifier, (channel, amount, _) in list(self.amounts(effect, modifiers, times)):
            name = modifier["attribute"]
            if meta := self.attributes[name].get("meta"):
                self.emit(meta, owner, effect.source, {"amount": amount})
            else:
                base = self.base(owner, name) if channel == "add" else 0
                self.write(owner, name, base + amount, channel == "add")

    def forget_cuts(self, actor):
        """What a bound has cut off a base is now lost for good."""
        for name in actor.bases:
            if not self.attributes[name].get("keeps_share"):
                actor.bases[name] = self.base(actor, name)
        actor.cuts = {}

    def add_set(self, actor, name):
        if actor.remains or name in actor.sets:
            return False
        self.saw("an attribute set comes")
        actor.sets.append(name)
        for attribute, written in self.pack["attribute_sets"][name].items():
            self.write(actor, attribute, self.own(actor, written["initial"]), False)
        return True

    def remove_set(self, actor, name):
        if actor.remains or name not in actor.sets:
            return False
        self.saw("an attribute set goes")
        actor.sets.remove(name)
        for attribute in self.pack["attribute_sets"][name]:
            del actor.bases[attribute]
        return True
