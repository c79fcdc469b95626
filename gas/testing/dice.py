"""Dice whose results a test chooses."""

from __future__ import annotations

from collections.abc import Sequence
from typing import cast

from gas.engine.tooling import Actor, Dice, kernel_of
from gas.errors import GasError, shown

Chance = bool | float
Face = float | str


class _Script:
    """One value for ever, or a list that is used up. Its place in the list is rolled back."""

    def __init__(self, name: str, given: Chance | Face | Sequence[Chance | Face]) -> None:
        self.name = name
        self.endless = isinstance(given, str) or not isinstance(given, Sequence)
        self.values: list[object] = (
            list(given) if isinstance(given, Sequence) and not self.endless else [given]
        )
        self.used = 0
        for value in self.values:
            if name == "chance":
                if not (isinstance(value, int | float) and 0 <= value <= 1):
                    raise GasError(f"chance is true, false or from 0 to 1, not {shown(value)}")
            elif value not in ("min", "max") and type(value) not in (int, float):
                raise GasError(f"{name} are numbers, 'min' or 'max', not {shown(value)}")

    def take(self, actor: Actor) -> object:
        if self.endless:
            return self.values[0]
        if self.used == len(self.values):
            raise GasError(f"the forced dice ran out: `{self.name}` lists only {self.used}")
        kernel_of(actor).log.append((self, "used", self.used))
        self.used += 1
        return self.values[self.used - 1]

    def between(self, actor: Actor, low: float, high: float, whole: bool = True) -> float:
        face = self.take(actor)
        value = face if isinstance(face, int | float) else low if face == "min" else high
        if not low <= value <= high:
            raise GasError(f"the forced roll {value:g} is not from {low:g} to {high:g}")
        if whole and value % 1:
            raise GasError(f"the forced roll {value:g} is not a whole number")
        return float(value)


class ForcedDice(Dice):
    """Each of these is one value for every draw, or a list for the next draws of all actors.

    `chance` is True, False, or a draw from 0 to 1 that succeeds below the probability. What is
    certain or impossible stays so. `rolls` are single dice, `rand_int` and `rand`; `totals`
    are whole `roll()` results. Both take "min" and "max". What is not forced stays random.
    """

    def __init__(
        self,
        chance: Chance | Sequence[Chance] | None = None,
        rolls: Face | Sequence[Face] | None = None,
        totals: Face | Sequence[Face] | None = None,
    ) -> None:
        given = {"chance": chance, "rolls": rolls, "totals": totals}
        self._chance, self._rolls, self._totals = (
            None if value is None else _Script(name, value) for name, value in given.items()
        )

    def chance(self, actor: Actor, probability: float) -> bool:
        seeded = super().chance(actor, probability)  # Forcing one draw must not shift the others.
        if self._chance is None:
            return seeded
        forced = self._chance.take(actor)
        if not 0 < probability < 1:
            return seeded
        return forced if isinstance(forced, bool) else cast(float, forced) < probability

    def rand_int(self, actor: Actor, low: float, high: float) -> float:
        seeded = super().rand_int(actor, low, high)
        return self._rolls.between(actor, low, high) if self._rolls else seeded

    def rand(self, actor: Actor, low: float, high: float) -> float:
        seeded = super().rand(actor, low, high)
        return self._rolls.between(actor, low, high, False) if self._rolls else seeded

    def roll(self, actor: Actor, dice: tuple[tuple[int, int], ...], bonus: float) -> float:
        if self._totals is None:
            return super().roll(actor, dice, bonus)
        Dice().roll(actor, dice, bonus)
        low = sum(min(count, count * sides) for count, sides in dice)
        high = sum(max(count, count * sides) for count, sides in dice)
        return self._totals.between(actor, bonus + low, bonus + high)
