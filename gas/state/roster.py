"""What a server keeps with its world: who owns each actor, the teams, and the rules it has run."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import NotRequired, Protocol, TypedDict

from attrs import Factory, define

from gas.engine.actors.actor import Actor


class SavedRoster(TypedDict):
    owners: dict[str, list[int]]  # the ids of each player's actors
    teams: dict[str, str]
    rules: NotRequired[list[str]]


@define
class Roster:
    """It is saved with the world, but is no part of the rules, the checksum or a snapshot."""

    owners: dict[Actor, str] = Factory(dict)  # Write it through `assign`.
    teams: dict[str, str] = Factory(dict)
    digests: set[str] = Factory(set)  # of the rules that a server has run, which a client may hold
    _by_player: dict[str, dict[Actor, None]] = Factory(dict)

    def __bool__(self) -> bool:
        return bool(self.owners or self.teams)

    def assign(self, actor: Actor, player: str | None) -> None:
        if (former := self.owners.pop(actor, None)) is not None:
            del self._by_player[former][actor]
            if not self._by_player[former]:
                del self._by_player[former]
        if player is not None:
            self.owners[actor] = player
            self._by_player.setdefault(player, {})[actor] = None

    def owned_by(self, player: str) -> Collection[Actor]:
        return self._by_player.get(player, ())

    def to_data(self) -> SavedRoster:
        owned = self._by_player.items()
        ids = {player: [each.id for each in actors if each._alive] for player, actors in owned}
        return {
            "owners": {key: each for key, each in ids.items() if each},
            "teams": dict(self.teams),
            "rules": sorted(self.digests),
        }

    @classmethod
    def from_data(cls, data: SavedRoster, actors: Mapping[int, Actor]) -> Roster:
        """An actor that the load left out has no owner to keep."""
        roster = cls(teams=dict(data["teams"]), digests=set(data.get("rules", ())))
        for player, ids in data["owners"].items():
            for each in ids:
                if each in actors:
                    roster.assign(actors[each], player)
        return roster


class _HasRoster(Protocol):
    _roster: Roster


def roster_of(world: _HasRoster) -> Roster:
    return world._roster
