"""The piles of cards. A deck never changes, so keeping an old one is enough to undo."""

from __future__ import annotations

import random
from typing import NamedTuple


class Deck(NamedTuple):
    seed: int  # for the next shuffle
    discards: tuple[str, ...]
    pile: tuple[str, ...] = ()
    hand: tuple[str, ...] = ()

    def drawn(self, count: int) -> Deck:
        """The discards are shuffled in when the pile runs short."""
        seed, discards, pile, hand = self
        if len(pile) < count:
            dice = random.Random(seed)
            pile += tuple(dice.sample(discards, len(discards)))
            seed, discards = dice.getrandbits(32), ()
        return Deck(seed, discards, pile[count:], hand + pile[:count])

    def played(self, place: int, exhaust: bool) -> Deck:
        discards = self.discards if exhaust else (*self.discards, self.hand[place])
        return self._replace(discards=discards, hand=self.hand[:place] + self.hand[place + 1 :])

    def without_hand(self) -> Deck:
        return self._replace(discards=self.discards + self.hand, hand=())
