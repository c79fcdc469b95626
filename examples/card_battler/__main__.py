"""Fight a necromancer with a deck of cards. When the input ends, the game plays itself out.

  2      play the second card, at the first monster
  2 3    play it at the third monster
  e      end the turn
  u      undo
  s, l   save, load
  q      quit
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

import gas
from gas import replay

from . import screen
from .battle import PACK, Battle


class Game:
    def __init__(self, battle: Battle, slot: Path, tape: Path | None) -> None:
        self.slot, self.tape = slot, tape
        self._begin(battle)

    def _begin(self, battle: Battle) -> None:
        self.battle = battle
        self.recording = replay.record(battle.world, self.tape) if self.tape else None
        screen.narrate(battle.world)

    def obey(self, command: str) -> str:
        """Carry out a command, and give anything that there is to say about it."""
        battle = self.battle
        match command.split():
            case ["e"]:
                battle.end_turn()
            case ["u"]:
                return "Undone." if battle.undo() else "There is nothing to undo."
            case ["s"]:
                battle.save(self.slot)
                return f"Saved to {self.slot}."
            case ["l"]:
                self._begin(Battle.load(battle.world.content, self.slot))
            case [card]:
                return self._play(card, "1")
            case [card, monster]:
                return self._play(card, monster)
            case _:
                return __doc__
        return ""

    def _play(self, card: str, monster: str) -> str:
        places = {str(place + 1): place for place in range(len(self.battle.deck.hand))}
        monsters = {str(number): each for number, each in enumerate(self.battle.monsters, 1)}
        if card not in places or monster not in monsters:
            return f"There is no such card or monster.\n{__doc__.partition(chr(10))[2]}"
        return "; ".join(each.detail for each in self.battle.play(places[card], monsters[monster]))

    def own_command(self) -> str:
        """The first card that can be played, or else the end of the turn."""
        for number, card in enumerate(self.battle.deck.hand, 1):
            if self.battle.hero.can_activate(card):
                return str(number)
        return "e"

    def run(self) -> None:
        print(__doc__, "Relics", *screen.relics(self.battle), sep="\n")
        asking = True
        while not self.battle.over:
            print(*screen.table(self.battle), "> ", sep="\n", end="", flush=True)
            typed = sys.stdin.readline() if asking else ""
            asking, command = bool(typed), typed.strip() if typed else self.own_command()
            if not (typed and sys.stdin.isatty()):
                print(command)
            if command == "q":
                return
            try:
                if answer := self.obey(command):
                    print(answer)
            except (gas.GasError, OSError) as error:
                print(error)
        print("You win." if self.battle.won else "You lose.")


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--slot", type=Path, default=Path("cards.save"), help="the save file")
    parser.add_argument("--record", type=Path, metavar="FILE", help="write a file for `gas replay`")
    options = parser.parse_args(arguments)
    try:
        game = Game(Battle.new(gas.load(PACK), options.seed), options.slot, options.record)
        try:
            game.run()
        finally:
            if game.recording:
                game.recording.stop()
    except gas.GasError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
