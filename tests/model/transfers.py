"""The naive model's ways to hand effects about: slots, `copy` and `move`."""

import collections
import math

from tests.model.state import checkpoint


class Transfers:
    def slot_name(self, written, holder):
        if "(" not in written:
            return written
        self.saw("a formula names a slot")
        return str(self.read(written, holder))

    def equip(self, actor, slot, entries):
        """The reasons against it, if any. Each entry is an effect and a level."""
        if actor.remains:
            return {"despawned"}
        outer, self.equipping = self.equipping, True
        try:
            return self._swap(actor, slot, entries)
        finally:
            self.equipping = outer
            for run in [] if outer else [run for each in self.living() for run in each.runs]:
                is_granted = run.name in self.abilities(run.owner)
                self.saw("a run goes on through a swap", run.revoked and is_granted)
                run.revoked &= not is_granted

    def _swap(self, actor, slot, entries):
        undo, incoming, outgoing = checkpoint(self.state), list(entries), []
        for effect in actor.effects:
            if effect.slot == slot and effect.entry in incoming:
                self.saw("an entry stays in its slot")
                incoming.remove(effect.entry)
            elif effect.slot == slot:
                outgoing.append(effect)
        for effect in outgoing:
            self.end(effect, "unequipped")
        for name, level in incoming:
            self.react()
            new = self.new_effect(name, actor, actor, level)
            new.slot, new.entry = slot, (name, level)
            if isinstance(reasons := self.apply(new), set):
                undo()
                self.saw("equipment is refused")
                return reasons
        self.saw("equipment is swapped", incoming and outgoing)
        return set()

    def copy(self, effects, receiver, mover=None):
        for effect in effects:
            is_kept_up = effect.left == math.inf and (effect.held_by or self.parents(effect))
            if not effect.alive or effect.slot or is_kept_up or effect.owner is receiver:
                continue
            timers = {effect.left: effect.stacks}
            if self.stacking(effect).get("expire") == "each":
                timers = collections.Counter(sorted(each.left for each in effect.ends))
            if [
                left
                for left, stacks in timers.items()
                if self._copy(effect, receiver, left, stacks)
            ]:
                self.saw("an effect is moved" if mover else "an effect is copied")
                if mover:
                    self.end(effect, "removed", mover)
            self.react()

    def _copy(self, effect, receiver, left, stacks):
        new = self.new_effect(effect.name, receiver, effect.source, effect.level, True)
        new.stacks = stacks
        return not isinstance(self.apply(new, dict(effect.vars), left), set)
