"""Which actors each player owns, shares with a team, and can see."""

from __future__ import annotations

import logging
from collections.abc import Callable, Collection, Iterable

from gas.api import AbilitySystemComponent, World
from gas.engine.core.values import member
from gas.engine.listeners.records import ActorChange
from gas.engine.tooling import Actor, is_alive, kernel_of, was_undone
from gas.errors import GasError, shown
from gas.net.secrets.levels import OWNER, TEAM, Level
from gas.state.roster import roster_of

logger = logging.getLogger("gas.net")


def _check_name(name: object, what: str) -> None:
    if not isinstance(name, str):
        raise GasError(f"{what} is named by text, not {shown(name)}")


def checked_player(player: str) -> str:
    """For a look-up. None passes, since `owner_of` gives it for an actor that nobody owns."""
    if player is not None:
        _check_name(player, "a player")
    return player


class Players:
    """It keeps owners and teams in the world's roster, so that they are saved with the world."""

    def __init__(self, world: World, sees: Callable[[str], Iterable[Actor]] | None) -> None:
        self._world, self._sees = world, sees
        self._kernel = kernel_of(world)
        self._roster = roster_of(world)
        self._despawned: list[Actor] = []
        world.on_actor(self._hear)

    def _hear(self, change: ActorChange) -> None:
        if change.kind == "spawned" and change.source and change.actor not in self._roster.owners:
            self._roster.assign(change.actor, self.owner_of(change.source))
        elif change.kind == "despawned" and change.actor in self._roster.owners:
            self._despawned.append(change.actor)

    def forget_despawned(self) -> None:
        """Call it once their owners have been told."""
        despawned, self._despawned = self._despawned, []
        for actor in despawned:
            if not is_alive(actor):
                self._roster.assign(actor, None)

    def assign(self, actor: Actor, player: str | None) -> None:
        member(self._kernel, actor, "what is assigned")
        if player is not None:
            _check_name(player, "a player")
            if not is_alive(actor):
                raise GasError(f"{actor} is no longer in the world")
        self._roster.assign(actor, player)

    def owner_of(self, actor: Actor) -> str | None:
        return self._roster.owners.get(actor)

    def actors_of(self, player: str) -> tuple[AbilitySystemComponent, ...]:
        return tuple(
            self._world[each.id] for each in self._roster.owned_by(player) if is_alive(each)
        )

    def set_team(self, player: str, team: str | None) -> None:
        _check_name(player, "a player")
        if team is None:
            self._roster.teams.pop(player, None)
        else:
            _check_name(team, "a team")
            self._roster.teams[player] = team

    def team_of(self, player: str) -> str | None:
        return self._roster.teams.get(player)

    def _visible(self, player: str) -> set[Actor] | None:
        """None for all. If the game's function fails, the player sees only its own actors."""
        if self._sees is None:
            return None
        try:
            visible = set(self._sees(player))
            are_actors = {AbilitySystemComponent}.issuperset(map(type, visible))
            if not (are_actors and {self._kernel}.issuperset(map(kernel_of, visible))):
                raise GasError("`sees` must give actors of the server's world")
        except Exception:
            logger.exception("`sees` failed for %s", player)
            visible = set()
        visible.update(self._roster.owned_by(player))
        return visible

    def in_order(self, visible: set[Actor] | None) -> tuple[AbilitySystemComponent, ...]:
        """Those of the actors that are in the world, or with None all that are, by id."""
        if visible is None:
            return self._world.actors
        return tuple(map(self._world.__getitem__, sorted(a.id for a in visible if is_alive(a))))

    def sees_all(self, player: str, actors: Collection[Actor]) -> bool:
        others = [each for each in actors if self.owner_of(each) != player]
        visible = self._visible(player) if others else None
        return visible is None or visible.issuperset(others)

    def outlook(self, player: str) -> tuple[set[Actor] | None, dict[Actor, Level]]:
        """The actors that a player can see, and those of them that are its own or its allies'."""
        visible, levels = self._visible(player), {}
        if (team := self.team_of(player)) is not None:
            owners, teams = self._roster.owners, self._roster.teams
            candidates = owners.keys() if visible is None else owners.keys() & visible
            levels = {each: TEAM for each in candidates if teams.get(owners[each]) == team}
        levels |= dict.fromkeys(self._roster.owned_by(player), OWNER)
        return visible, {each: level for each, level in levels.items() if not was_undone(each)}
