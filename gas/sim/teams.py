"""Who is still in a fight, on which side, and what formulas call them."""

from __future__ import annotations

from gas.api import AbilitySystemComponent
from gas.engine.tooling import Actor
from gas.sim.formulas import Names
from gas.sim.plan import Plan

Side = tuple[AbilitySystemComponent, ...]


class Teams:
    def __init__(self, plan: Plan) -> None:
        self._places = plan.places
        self.cast: list[AbilitySystemComponent] = []
        self.team_of: dict[Actor, str] = {}  # the cast, and all that they have summoned
        self.standing: dict[str, Side] = dict.fromkeys(plan.teams, ())
        self.foes: dict[str, Side] = dict(self.standing)
        self.names: dict[str, object] = {}  # of teams and fighters

    def regroup(self, still_in: Side) -> None:
        for team in self.standing:
            self.standing[team] = tuple([each for each in still_in if self.team_of[each] == team])
            self.foes[team] = tuple([each for each in still_in if self.team_of[each] != team])
        self.names.update(self.standing)
        for name, places in self._places.items():
            actors = [self.cast[place] for place in places]
            several = tuple([each for each in actors if each.alive])
            self.names[name] = actors[0] if len(actors) == 1 else several

    def names_for(self, actor: Actor) -> Names:
        """The names in a formula that is about one fighter."""
        team = self.team_of[actor]
        sides = {"allies": self.standing[team], "enemies": self.foes[team]}
        return Names(self.names, {"owner": actor, "source": actor, **sides})
