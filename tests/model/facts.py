"""What follows at once from the naive model's state: who holds what, tags and clocks."""

import math

from tests.model.state import OutOfScope, State


def matches(wanted, tags):
    return [tag for tag in tags if f"{tag}.".startswith(f"{wanted}.")]


class Facts:
    budget = 0

    def __init__(self, pack):
        self.pack = pack
        self.state = State()

    def saw(self, feature, really=True):
        """Count that a feature made a difference, to show that random packs reach it."""
        if really:
            self.state.seen[feature] += 1

    def spend(self):
        self.budget -= 1
        if self.budget < 0:
            raise OutOfScope("too long")

    def next_age(self):
        self.state.age += 1
        return self.state.age

    def written(self, holder):
        return self.pack[holder.section][holder.name]

    def is_timed(self, effect):
        return self.written(effect).get("duration", "infinite") != "infinite"

    def living(self):
        return [actor for actor in self.state.actors if not actor.remains]

    def holders(self, actor):
        return [holder for holder in actor.effects + actor.runs if holder.active]

    def picks(self, wanted, section, name):
        written = self.pack[section][name]
        grants = written.get("grants", []) if section == "effects" else []
        return wanted in (name, "*") or bool(matches(wanted, written.get("tags", []) + grants))

    def picked(self, wanted, holders):
        return [each for each in holders if self.picks(wanted, each.section, each.name)]

    def forbids(self, key, actor, section, name, but=None):
        """Whether something on the actor `blocks`, `suppresses` or is `immune_to` a definition."""
        wanted = [self.written(each).get(key) for each in self.holders(actor) if each is not but]
        return any(each and self.picks(each, section, name) for each in wanted)

    def tags(self, actor):
        """All but the tag of the shared cooldown, which may itself rest on these."""
        if actor.remains:
            return actor.remains.tags
        granted = [self.written(holder).get("grants", []) for holder in self.holders(actor)]
        return sum(granted, actor.loose)

    def count(self, actor, tag):
        if tag in actor.cooldowns:
            return int(self.is_empty(actor.cooldowns[tag]))
        return len(matches(tag, self.tags(actor)))

    def rate(self, actor, clock=None):
        """How fast a clock runs as the world's time passes."""
        if clock:
            return float(clock == "world")
        factors = [self.written(holder).get("clock_rate", 1) for holder in self.holders(actor)]
        return actor.rate * math.prod(factors)
