"""The game without the network. The same buttons on the same frames give the same fight."""

from collections.abc import Sequence
from enum import IntFlag
from pathlib import Path

import gas
from gas import AbilitySystemComponent as Fighter

FRAME = 1 / 60


class Pad(IntFlag):
    """What one player holds during one frame."""

    NOTHING = 0
    BACK = 1
    FORWARD = 2
    DOWN = 4
    PUNCH = 8
    KICK = 16


STICK = Pad.BACK | Pad.FORWARD | Pad.DOWN
DIRECTIONS = {
    Pad.BACK: "Stick.Back",
    Pad.DOWN | Pad.BACK: "Stick.DownBack",
    Pad.DOWN: "Stick.Down",
    Pad.DOWN | Pad.FORWARD: "Stick.DownForward",
    Pad.FORWARD: "Stick.Forward",
}
BUTTONS = {Pad.PUNCH: "Button.Punch", Pad.KICK: "Button.Kick"}


def load() -> gas.Content:
    return gas.load(Path(__file__).with_name("fighters.toml"))


def rival(fighter: Fighter) -> Fighter:
    return next(each for each in fighter.world if each is not fighter)


def new_bout(content: gas.Content) -> gas.World:
    world = gas.World(content, seed=0, host={"rival": rival})
    for facing in (1, -1):
        world.spawn("fighter", {"X": -1.5 * facing, "Facing": facing})
    return world


def play_frame(world: gas.World, before: Sequence[Pad], now: Sequence[Pad]) -> None:
    """`before` and `now` are both players' pads, on the last frame and on this one."""
    for fighter, old, new in zip(world, before, now, strict=True):
        if old != new:
            was, held = _commands(old), _commands(new)
            fighter.set_base("Stick", ("Stick.Forward" in held) - ("Stick.Back" in held))
            for command in (each for each in was if each not in held):
                fighter.buffer.release(command)
            for command in (each for each in held if each not in was):
                fighter.buffer.press(command)
    world.tick(FRAME)


def _commands(pad: Pad) -> list[str]:
    """A list and not a set, whose order could differ between the two machines."""
    direction = [DIRECTIONS[pad & STICK]] if pad & STICK in DIRECTIONS else []
    return direction + [command for button, command in BUTTONS.items() if button in pad]
