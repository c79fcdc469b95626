"""Which player owns each actor, and which team each player is in."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Protocol, TypedDict

from attrs import Factory, define

from gas.engine.actors.actor import Actor


class SavedRoster(TypedDict):
    owners: dict[str, list[int]]  # the ids of each player's actors
    teams: dict[str, str]


@define
class Roster:
    """It is saved with the world, but is no part of the rules, the checksum or a snapshot."""

    owners: dict[Actor, str] = Factory(dict)
    teams: dict[str, str] = Factory(dict)

    def __bool__(self) -> bool:
        return bool(self.owners or self.teams)

    def to_data(self) -> SavedRoster:
        owners: dict[str, list[int]] = {}
        for actor, player in self.owners.items():
            if actor._alive:
                owners.setdefault(player, []).append(actor.id)
        return {"owners": owners, "teams": dict(self.teams)}

    @classmethod
    def from_data(cls, data: SavedRoster, actors: Mapping[int, Actor]) -> Roster:
        """An actor that the load left out has no owner to keep."""
        listed = ((each, player) for player, ids in data["owners"].items() for each in ids)
        owners = {actors[each]: player for each, player in listed if each in actors}
        return cls(owners, dict(data["teams"]))


class _HasRoster(Protocol):
    _roster: Roster


def roster_of(world: _HasRoster) -> Roster:
    return world._roster
