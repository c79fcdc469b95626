"""The naive model's modifiers of abilities and effects."""

import math

from tests.model.attributes import combined
from tests.model.state import ActiveRule

LEAST = {"level": 0, "cost.Mana": 0, "cooldown": 0, "duration": 0, "period": 1 / 60}
COUNTS = ("charges", "stack_limit")


class Stats:
    def stat_modifiers(self, actor, stat=None):
        def is_wanted(modifier):
            return "stat" in modifier and stat in (None, modifier["stat"])

        if actor.remains:
            return [each for each in actor.remains.stat_modifiers if is_wanted(each[0])]
        return [
            (modifier | {"of": self._chosen(modifier, effect), "from": effect.name}, amount)
            for effect in self.holders(actor)
            for modifier, amount in self.amounts(
                effect, filter(is_wanted, self.written(effect).get("modifiers", [])), effect.stacks
            )
        ]

    def _chosen(self, modifier, effect):
        """In these packs, `only` always names something that `of` picks."""
        self.saw("a modifier chooses its skill", "only" in modifier)
        return self.read(modifier["only"], effect) if "only" in modifier else modifier["of"]

    def modified(self, rule, stat, base, shared=None):
        """One number of an effect or a run, after the modifiers on its source."""
        amounts = [
            amount
            for modifier, amount in self.stat_modifiers(rule.source, stat)
            if modifier["of"] == shared
            or (not shared and self.picks(modifier["of"], rule.section, rule.name))
        ]
        value = combined(base, amounts)
        self.saw(f"{rule.section}: {stat} is modified", value != base)
        if stat in COUNTS:
            return max(math.floor(value), 1)
        return max(value, min(base, LEAST.get(stat, -math.inf)))

    def stat(self, rule, stat, formula, shared=None):
        return self.modified(rule, stat, self.read(formula, rule), shared)

    def work_out_vars(self, rule, given=None):
        for name, formula in self.written(rule).get("vars", {}).items():
            rule.vars[name] = given[name] if given else self.stat(rule, name, formula)

    def stat_now(self, actor, name, stat):
        """What `stat()` gives for the level or a var."""
        if name in self.pack["abilities"]:
            rule = self.new_run(name, actor, actor)
        else:
            rule = ActiveRule("effects", name, actor, actor, actor, 1)
            rule.level = self.modified(rule, "level", 1)
            self.work_out_vars(rule)
        return rule.level if stat == "level" else rule.vars[stat]
