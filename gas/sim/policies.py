"""What a fighter would like to do: from its priority list, or from a Python function."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from attrs import define

from gas.api import AbilitySystemComponent, World
from gas.engine.core.values import number
from gas.engine.time.flicks import to_flicks
from gas.errors import GasError, shown

if TYPE_CHECKING:
    from gas.sim.players import PolicyPlayer


@define
class Wish:
    """An ability to activate or a command to press. `hold` is the seconds until it is released."""

    name: str
    target: AbilitySystemComponent | None = None
    params: Mapping[str, Any] | None = None
    hold: float = 0.0


class Turn:
    """What a Python policy is given. `memory` is a dict of its own, new for each run."""

    def __init__(self, player: PolicyPlayer) -> None:
        self._player = player
        self.memory: dict[Any, Any] = {}

    @property
    def world(self) -> World:
        """The world of this run."""
        return self._player.fight.world

    @property
    def owner(self) -> AbilitySystemComponent:
        """The fighter that is choosing."""
        return self._player.actor

    @property
    def allies(self) -> tuple[AbilitySystemComponent, ...]:
        """Its team's fighters that are still in, itself included."""
        return self._player.fight.teams.standing[self._player.role.team]

    @property
    def enemies(self) -> tuple[AbilitySystemComponent, ...]:
        """The other teams' fighters that are still in."""
        return self._player.fight.teams.foes[self._player.role.team]

    def wake_at(self, time: float) -> None:
        """Be asked again at this time, even if nothing happens until then."""
        player, due = self._player, to_flicks(number(time, "the time"))
        if due > player.fight.kernel.now:
            player.alarm = min(player.alarm, due)


Policy = Callable[[Turn], Iterable[str | Wish] | str | Wish | None]


def wishes_of(policy: Policy, turn: Turn) -> Iterator[Wish]:
    """A policy's answer, best first, whichever way it was given."""
    answer = policy(turn)
    if answer is None:
        return
    for wish in answer if isinstance(answer, Iterable) and type(answer) is not str else [answer]:
        if not isinstance(wish, str | Wish):
            raise GasError(f"a policy gives names or `Wish`es, not {shown(wish)}")
        yield Wish(wish) if isinstance(wish, str) else wish
