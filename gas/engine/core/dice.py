"""Random draws. Each actor has its own stream, derived from the seed and its id."""

from __future__ import annotations

from copy import copy
from functools import cached_property
from hashlib import blake2b
from typing import Final

from gas.engine.actors.actor import Actor
from gas.errors import GasError

_MASK: Final = 2**64 - 1


def first_state(seed: int | str, actor_id: int) -> int:
    """Hashed, so that knowing one actor's stream tells nothing of another's."""
    digest = blake2b(f"{seed!r}/{actor_id}".encode(), digest_size=8).digest()
    return int.from_bytes(digest, "little")


def check_whole_range(low: float, high: float) -> None:
    if low % 1 or high % 1 or low > high:
        raise GasError(f"rand_int needs whole numbers, the lower first, not {low} and {high}")


class Dice:
    """SplitMix64 streams. A test can give the world a subclass that forces the results."""

    keyed = False

    @cached_property
    def secret(self) -> Dice:
        """The same dice, but knowing an actor's stream is not enough to foresee them."""
        twin = copy(self)
        twin.keyed = True
        return twin

    def draw(self, actor: Actor) -> int:
        """The next 64 bits of the actor's stream."""
        kernel = actor._kernel
        state = actor._random
        kernel.log.append((actor, "_random", state))
        if state is None:
            state = first_state(kernel.seed, actor.id)
        bits = actor._random = (state + 0x9E3779B97F4A7C15) & _MASK
        if self.keyed:
            return first_state(f"{kernel.seed!r}/{bits}", actor.id)
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & _MASK
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & _MASK
        return bits ^ bits >> 31

    def chance(self, actor: Actor, probability: float) -> bool:
        return (self.draw(actor) >> 11) < probability * 2.0**53

    def rand_int(self, actor: Actor, low: float, high: float) -> float:
        check_whole_range(low, high)
        return low + (self.draw(actor) * (int(high - low) + 1) >> 64)

    def rand(self, actor: Actor, low: float, high: float) -> float:
        return low + (high - low) * ((self.draw(actor) >> 11) / 2.0**53)

    def roll(self, actor: Actor, dice: tuple[tuple[int, int], ...], bonus: float) -> float:
        """Throw `dice`, each `(count, sides)`. A negative count is subtracted."""
        for count, sides in dice:
            actor._kernel.spend(abs(count))
            total = sum(self.rand_int(actor, 1.0, sides) for _ in range(abs(count)))
            bonus += total if count > 0 else -total
        return bonus
