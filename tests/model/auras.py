"""The naive model's auras, which compare who is inside with who has the effect."""

import math
from functools import partial

from tests.model.state import Countdown, OutOfScope, checkpoint


class Auras:
    def settle_auras(self):
        while unmatched := [
            effect
            for actor in self.living()
            for effect in actor.effects
            if any(self._next_move(effect, each) for each in self.living())
        ]:
            self.spend()
            self.match_aura(self.choose(unmatched))
            self.react()

    def match_aura(self, effect):
        for actor in list(self.state.actors):
            while move := self._next_move(effect, actor):
                self.spend()
                source = effect.source
                move()
                if effect.source is not source:
                    raise OutOfScope("another source stacked an aura while it was being matched")
                if move.func != self._let_go:
                    break  # What its own effect changes is followed at the end of the operation.

    def _next_move(self, effect, actor):
        if "aura" not in self.written(effect) or (actor.remains and effect.active):
            return None
        child = next((each for each in actor.effects if each.held_by is effect), None)
        if not self._is_inside(effect, actor):
            effect.refused.pop(actor, None)
            return child and partial(self._let_go, child)
        terms = self._terms(effect, actor)
        if child and child.source is not terms["source"]:
            return partial(self._let_go, child)
        if child := child or self._lingering(effect, actor, terms["source"]):
            is_right = child.held_by and child.entry == terms
            return None if is_right else partial(self._hold, effect, child)
        if (effect, self._looks(actor)) not in self.tried:
            return partial(self._give, effect, actor)

    def _lingering(self, effect, actor, source):
        for each in self.picked(self.written(effect)["aura"]["apply"], actor.effects):
            if each.source is source and each.left != math.inf and not each.slot:
                return each

    def _is_inside(self, effect, actor):
        aura = self.written(effect)["aura"]
        if not effect.active:
            return False
        inside = self.read(aura["to"], effect) if "to" in aura else effect.entered
        return actor in inside and self.holds(
            aura.get("if", True), effect, all, actor, target=actor
        )

    def _terms(self, effect, actor):
        """The level, source and vars that the aura now gives an actor."""
        aura = self.written(effect)["aura"]
        formulas = {"level": aura.get("level", "level"), "source": aura.get("source", "source")}
        formulas |= aura.get("params", {})
        return {name: self.read(each, effect, target=actor) for name, each in formulas.items()}

    def _looks(self, actor):
        effects = [(each.age, each.stacks, each.active) for each in actor.effects]
        return actor.id, self.values(actor), sorted(self.tags(actor)), effects

    def _give(self, effect, actor):
        aura, looks, terms = (
            self.written(effect)["aura"],
            self._looks(actor),
            self._terms(effect, actor),
        )
        undo, budget = checkpoint(self.state), self.budget
        is_unchanged = effect.refused.pop(actor, None) == looks
        new = self.new_effect(
            aura["apply"], actor, terms["source"], terms["level"], "level" not in aura
        )
        new.held_by, new.entry = effect, terms
        try:
            is_refused = isinstance(self.apply(new, "params" in aura and terms), set)
        except ZeroDivisionError:
            if is_unchanged:
                raise OutOfScope("an aura need not try again") from None
            raise
        if is_refused:
            undo()
            self.budget, effect.refused[actor] = budget, looks
            self.tried.append((effect, looks))
            self.saw("an aura is refused")
        elif is_unchanged:
            raise OutOfScope("an aura need not try again")
        elif not effect.active:
            raise OutOfScope("an aura stopped while it was applying its effect")
        else:
            self.saw("an aura gives its effect")
            self.react()

    def _hold(self, effect, child):
        terms = self._terms(effect, child.owner)
        self.saw("an aura's terms change" if child.held_by else "an aura takes its effect back")
        child.held_by, child.entry, child.ends = effect, terms, [Countdown()]
        for name, value in terms.items():
            if name == "level" and "level" in self.written(effect)["aura"]:
                value = self.modified(child, "level", value)
            if name != "source":
                self.set_field(child, name, value)
        self.react()

    def _let_go(self, child):
        child.held_by = None
        if not self.is_timed(child):
            self.end(child, "unbound")
        else:
            self.saw("an aura's effect lingers")
            child.ends = [Countdown(child.length)]
