"""A digest of a world's state. When asked again, it reads only the actors that have changed."""

from __future__ import annotations

import json
import marshal
from collections import Counter
from hashlib import blake2b
from typing import Final, NamedTuple

from gas.engine.actors.actor import Actor
from gas.engine.core import snapshots
from gas.engine.core.instance import ACTIVE, Instance
from gas.engine.core.kernel import Kernel
from gas.engine.core.snapshots import Snapshot
from gas.engine.effects.periodic import PeriodicEffect
from gas.engine.tooling import written_since
from gas.loading.bulk import in_bulk
from gas.state.encode import Encoder, encode_scalars
from gas.state.instances import parts_of
from gas.state.shapes import Item

_FEW: Final = 4  # actors, for which following the changes would cost more than it saves
_PATIENCE: Final = 8  # tidyings of the journal without a checksum, before following stops


class _Entry(NamedTuple):
    digest: int
    was_alive: bool
    mentions: list[Actor]
    parts: list[object]  # held, so that their `id()`s stay theirs


class _SteadyEncoder(Encoder):
    """Writes what changes only when the journal says so, and notes the instances referred to.

    An idle tick writes nothing to the journal, so it must not change what is written here.
    """

    def __init__(self) -> None:
        super().__init__()
        self.referred: list[Instance] = []

    def reaches(self, instance: Instance) -> bool:
        if instance.state:
            self.referred.append(instance)
        return bool(instance.state)

    def next_tick(self, effect: PeriodicEffect) -> int:
        return effect.next_tick % effect.period

    def tick_count(self, effect: PeriodicEffect) -> int:
        return effect.ticks - (effect.next_tick // effect.period if effect.state == ACTIVE else 0)


def _digest(plain: Item) -> bytes:
    # JSON is several times slower. From version 3, `marshal` would tell shared objects apart.
    try:
        written = marshal.dumps(plain, 2)
    except ValueError:  # A game may have given a name as a subclass of `str`.
        written = marshal.dumps(json.loads(json.dumps(plain)), 2)
    return blake2b(written, digest_size=16).digest()


def _digest_of(encoder: Encoder, actor: Actor) -> int:
    return int.from_bytes(_digest(encoder.actor(actor)))


def _combined(kernel: Kernel, total: int) -> str:
    """The actors' digests are added up, so that one of them can be replaced alone."""
    return _digest([encode_scalars(kernel), total]).hex()


def checksum(kernel: Kernel) -> str:
    encoder = _SteadyEncoder()
    for actor in kernel.actors.values():
        encoder.ref(actor)
    return _combined(kernel, sum([_digest_of(encoder, actor) for actor in encoder.mentioned]))


class Checksums:
    """The checksums of one world. From the second on, the journal tells what has changed."""

    def __init__(self) -> None:
        self._was_asked = False
        self._forget()

    def _forget(self) -> None:
        self._mark: Snapshot | None = None
        self._patience = _PATIENCE
        self._entries: dict[Actor, _Entry] = {}
        self._owners: dict[int, Actor] = {}  # by the `id()` of each part
        self._total = 0  # of the digests of the living
        self._mentioned: Counter[Actor] = Counter()  # by how many of the living
        self._referrers: dict[Instance, set[Actor]] = {}  # which change when the instance ends
        self._despawned: set[Actor] = set()  # those that have an entry

    def _lose_patience(self) -> None:
        self._patience -= 1
        if not self._patience:
            self._was_asked = False
            self._forget()

    def of(self, kernel: Kernel) -> str:
        if len(kernel.actors) <= _FEW:
            return checksum(kernel)
        with in_bulk():
            if kernel.busy or kernel.previewing or not self._was_asked:
                self._was_asked = True
                return checksum(kernel)
            try:
                return _combined(kernel, self._updated_total(kernel))
            except BaseException:
                self._forget()
                raise

    def _updated_total(self, kernel: Kernel) -> int:
        for actor in self._changed(self._mark) if self._mark else kernel.actors.values():
            self._drop(actor)
            if actor._alive or (actor._alive is False and actor in self._mentioned):
                self._add(actor)
        self._patience = _PATIENCE  # First, since taking a snapshot may tidy the journal.
        self._mark = snapshots.take(kernel)
        kernel.history.on_tidy = self._lose_patience
        return self._total + self._total_of_despawned()

    def _changed(self, mark: Snapshot) -> set[Actor]:
        changed, owners, referrers = set[Actor](), self._owners, self._referrers
        for target, key, _ in written_since(mark):
            if (owner := owners.get(id(target))) is not None:
                changed.add(owner)
                if key == "state" and isinstance(target, Instance) and target in referrers:
                    changed.update(referrers.pop(target))
            elif key == "_alive" and isinstance(target, Actor):
                changed.add(target)
        return changed

    def _add(self, actor: Actor) -> None:
        encoder = _SteadyEncoder()
        digest, parts = _digest_of(encoder, actor), parts_of(actor)
        entry = self._entries[actor] = _Entry(digest, bool(actor._alive), encoder.mentioned, parts)
        self._owners.update(dict.fromkeys(map(id, parts), actor))
        for instance in encoder.referred:
            self._referrers.setdefault(instance, set()).add(actor)
        if not entry.was_alive:
            self._despawned.add(actor)
            return
        self._total += digest
        for other in entry.mentions:
            self._mentioned[other] += 1
            if not other._alive and other not in self._entries:
                self._add(other)

    def _drop(self, actor: Actor) -> None:
        entry = self._entries.pop(actor, None)
        if entry is None:
            return
        for part in entry.parts:
            if self._owners.get(id(part)) is actor:
                del self._owners[id(part)]
        self._despawned.discard(actor)
        if entry.was_alive:
            self._total -= entry.digest
            for other in entry.mentions:
                self._mentioned[other] -= 1
                if not self._mentioned[other]:
                    del self._mentioned[other]

    def _total_of_despawned(self) -> int:
        """Of those that the living refer to, directly or through one another."""
        needed = [actor for actor in self._despawned if actor in self._mentioned]
        seen = set(needed)
        for actor in needed:
            for other in self._entries[actor].mentions:
                if not other._alive and other not in seen:
                    seen.add(other)
                    needed.append(other)
                    if other not in self._entries:
                        self._add(other)
        for actor in self._despawned - seen:
            self._drop(actor)
        return sum(self._entries[actor].digest for actor in needed)
