"""One fight: a world, a deck, and the order of turns."""

from __future__ import annotations

import json
from pathlib import Path

import gas

from .deck import Deck

PACK = Path(__file__).with_name("pack")


class Battle:
    def __init__(self, world: gas.World, deck: Deck) -> None:
        self.world, self.deck = world, deck
        self.hero = world.actors[0]
        self._earlier: list[tuple[gas.Snapshot, Deck]] = []
        self.hero.on_event("Event.Draw", self._draw)

    @classmethod
    def new(cls, content: gas.Content, seed: int) -> Battle:
        world = gas.World(content, seed)
        for kind in ("hero", "necromancer", "skeleton"):
            world.spawn(kind)
        battle = cls(world, Deck(seed, tuple(map(str, content.actors["hero"].abilities))))
        battle.hero.advance_clock("turn_start")
        return battle

    @classmethod
    def load(cls, content: gas.Content, path: Path) -> Battle:
        try:
            saved = json.loads(path.read_text(encoding="utf-8"))
            seed, *piles = saved["deck"]
            deck = Deck(int(seed), *(tuple(pile) for pile in piles))
            if unknown := {card for pile in piles for card in pile} - content.abilities.keys():
                raise ValueError(f"unknown cards {sorted(unknown)}")
            return cls(gas.World.from_data(saved["world"], content), deck)
        except (ValueError, LookupError, TypeError) as error:
            raise gas.GasError(f"{path} is not a saved fight: {error}") from None

    def save(self, path: Path) -> None:
        """An older save stays whole if the writing fails."""
        draft = path.with_name(f"{path.name}.tmp")
        draft.write_text(json.dumps({"deck": self.deck, "world": self.world.to_data()}), "utf-8")
        draft.replace(path)

    @property
    def monsters(self) -> list[gas.AbilitySystemComponent]:
        return [each for each in self.world if each is not self.hero]

    @property
    def won(self) -> bool:
        return "State.Victorious" in self.hero.tags

    @property
    def over(self) -> bool:
        return self.won or not self.hero.alive

    def play(self, place: int, target: gas.AbilitySystemComponent) -> tuple[gas.Reason, ...]:
        """Play a card from the hand, or give the reasons why not."""
        card = self.deck.hand[place]
        if not (allowed := self.hero.can_activate(card, target)):
            return allowed.reasons
        self._mark()
        exhaust = "Card.Exhaust" in self.world.content.abilities[card].tags
        self.deck = self.deck.played(place, exhaust)
        self.hero.activate(card, target)
        return ()

    def end_turn(self) -> None:
        """A monster that is summoned in this round waits for the next."""
        self._mark()
        self.deck = self.deck.without_hand()
        self._step(self.hero, "turn_end")
        for monster in self.monsters:
            self._step(monster, "turn_start")
            self._step(monster, "turn_end")
        self.world.advance_clock("round")
        self._step(self.hero, "turn_start")

    def undo(self) -> bool:
        if not self._earlier:
            return False
        snapshot, self.deck = self._earlier.pop()
        self.world.restore(snapshot)
        return True

    def _mark(self) -> None:
        self._earlier.append((self.world.snapshot(), self.deck))

    def _step(self, actor: gas.AbilitySystemComponent, clock: str) -> None:
        if actor.alive and not self.over:
            actor.advance_clock(clock)

    def _draw(self, event: gas.GameplayEvent) -> None:
        self.deck = self.deck.drawn(int(event["count"]))
