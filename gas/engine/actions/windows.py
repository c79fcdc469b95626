"""An open window of a montage, and the actors that it has hit."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from gas.engine.actions.rules import WindowRule
from gas.engine.actors.actor import Actor
from gas.engine.core.active_rule import ActiveRule
from gas.engine.core.causes import Cause, tracked
from gas.engine.core.fields import parent, saved, stateful
from gas.engine.core.journal import EMPTY, put
from gas.engine.effects.stacking import apply_bound

if TYPE_CHECKING:
    from gas.engine.actions.playback import Playback


@stateful()
class Window(ActiveRule):
    """It holds tags, and the effects that are bound to it."""

    rule: WindowRule = saved(key="index", visible_to="everyone")
    playback: Playback = parent()
    struck: tuple[Actor, ...] = saved((), visible_to="owner")

    def cause(self) -> Cause:
        return self.playback.cause()

    def apply_effects(self) -> None:
        owner = self.owner
        causes = owner._kernel.causes
        if causes.tracking and causes.running is not self:
            return tracked(self, self.apply_effects)
        outer, causes.cast = causes.cast, (self.playback.branch.run.rule, owner)
        try:
            for effect in self.rule.effects:
                with owner._kernel.nested:
                    apply_bound(self, effect, owner, owner, self.level, EMPTY, 1)
        finally:
            causes.cast = outer

    def look_for_hits(self) -> None:
        branch, hits = self.playback.branch, self.rule.hits
        if hits and self.state and not self.owner._kernel.muted:
            self.hit(hits(branch.run, branch))

    def hit(self, targets: Iterable[Actor]) -> bool:
        """Run `on_hit` for each actor that it has not hit yet. False if there is none."""
        kernel, branch, on_hit = self.owner._kernel, self.playback.branch, self.rule.on_hit
        known = set(self.struck)
        fresh = [each for each in dict.fromkeys(targets) if each not in known and each._alive]
        if not (fresh and on_hit):
            return False
        put(kernel.log, self, "struck", (*self.struck, *fresh))
        for target in fresh:
            if self.state:
                with kernel.nested:
                    on_hit(branch.run, branch, self, target)
        return True
