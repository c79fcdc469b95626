"""The methods of a world that move actors to and from other worlds."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from attrs import evolve

from gas import state
from gas.api.component import AbilitySystemComponent
from gas.api.world_base import WorldBase
from gas.engine.actors.actor import Actor
from gas.engine.core.values import living, member, time_step
from gas.errors import GasError, shown
from gas.loading.bulk import in_bulk
from gas.state import Adjustment
from gas.state.shapes import Plain


class ActorTransfer(WorldBase):
    __slots__ = ()

    def export_actor(self, actor: Actor) -> Plain:
        """One actor as plain data, for `import_actor` of any world. It stays in this one."""
        return state.actor_transfer.export(self._kernel, self._content, self._party([actor]))

    def export_actors(self, actors: Iterable[Actor]) -> Plain:
        """A party as plain data, with the links between its members, for `import_actors`."""
        if isinstance(actors, Actor | str) or not isinstance(actors, Iterable):
            raise GasError(f"expected a list of actors to export, got {shown(actors)}")
        party = self._party(actors)
        with in_bulk():
            return state.actor_transfer.export(self._kernel, self._content, party, len(party))

    def _party(self, actors: Iterable[Actor]) -> list[Actor]:
        party = [living(member(self._kernel, each, "what is exported")) for each in actors]
        if len(set(party)) < len(party):
            raise GasError("an actor is listed twice among those to export")
        return party

    def import_actor(
        self,
        data: Mapping[str, object],
        body: object = None,
        *,
        elapsed: float = 0,
        drop_missing: bool = False,
    ) -> AbilitySystemComponent:
        """Add an exported actor under a new id. Each of its timers has as long to go as it had.

        `elapsed` is as for `import_actors`.
        """
        actor = state.actor_transfer.checked_actor(data)
        return self.import_actors(actor, elapsed, bodies=[body], drop_missing=drop_missing)[0]

    def import_actors(
        self,
        data: Mapping[str, object],
        elapsed: float = 0,
        *,
        bodies: Sequence[object] | None = None,
        drop_missing: bool = False,
    ) -> list[AbilitySystemComponent]:
        """Add an exported party under new ids, and return its members in the order of export.

        The party first lives through `elapsed` seconds by itself, while this world stands still.
        """
        kernel, flicks = self._kernel, time_step(elapsed)
        kernel.require_rest("import an actor", previews=True)
        party = state.actor_transfer.checked_party(data)
        count = party.get("members", 1)
        if bodies is not None and (not isinstance(bodies, Sequence) or len(bodies) != count):
            raise GasError(f"bodies must be a list of {count}, one for each member of the party")
        first_id, noted = kernel.spawned, None
        if flicks:
            party, noted = self._after(flicks, party, bodies, drop_missing)
        members = self._arrive(party, bodies, drop_missing)
        if noted is not None:
            moved = (evolve(e, actors=tuple(n + first_id for n in e.actors)) for e in noted)
            kernel.history.put(self, "_adjustments", tuple(moved))
        self._log_adjustments()
        return members

    def _arrive(
        self, party: Plain, bodies: Sequence[object] | None, drop_missing: bool
    ) -> list[AbilitySystemComponent]:
        new = AbilitySystemComponent
        members = self._kernel.operate(
            state.actor_transfer.arrive, self, party, new, bodies, bool(drop_missing)
        )
        return [each for each in members if isinstance(each, new)]

    def _after(
        self, flicks: int, party: Plain, bodies: Sequence[object] | None, drop_missing: bool
    ) -> tuple[Plain, tuple[Adjustment, ...]]:
        """The party as it is after that long in an empty world, whose time ends at this one's."""
        from gas.api.world import World  # It inherits these methods.

        kernel = self._kernel
        away = World(self._content, kernel.seed, self._host())
        away._kernel.now, away._kernel.dice = max(kernel.now - flicks, 0), kernel.dice
        members = away._arrive(party, bodies, drop_missing)
        away._kernel.advance(away._kernel.now + flicks, 0.0)
        everyone = [*dict.fromkeys([*members, *away._kernel.actors.values()])]
        aged = state.actor_transfer.export(away._kernel, self._content, everyone, len(members))
        return aged, away._adjustments
