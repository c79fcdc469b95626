import pickle
import random
from pathlib import Path

from examples.roguelike.dungeon import draw, new_game, play_turn
from gas import AbilitySystemComponent as Actor

SAVE = Path("roguelike.pickle")
STEPS = {"a": -1, "s": 0, "d": 1}


def main() -> None:
    # Unpickling can run any code, so only ever load a file that this game wrote.
    game = pickle.loads(SAVE.read_bytes()) if SAVE.exists() else new_game(random.randrange(2**32))
    while game["hero"].components[Actor].alive:
        key = input(f"{draw(game)}  [a] left, [s] wait, [d] right, [q] save and quit: ").strip()
        if key == "q":
            SAVE.write_bytes(pickle.dumps(game))
            return
        if key in STEPS:
            play_turn(game, STEPS[key])
    print("You die.")
    SAVE.unlink(missing_ok=True)


if __name__ == "__main__":
    main()
