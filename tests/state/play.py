"""Seeded random play over `rich.toml`, through the public API alone."""

import random
from contextlib import suppress
from pathlib import Path

import attrs

import gas

RULES = Path(__file__).with_name("rich.toml")


@attrs.frozen(kw_only=True)
class Linger(gas.AbilityTask):
    waits = True
    linger: gas.Number

    def run(self, context):
        context.data["again"] = True
        context.wait(self.linger, "Event.Damage")

    def resume(self, context):
        again = context.data.pop("again", False)
        context.owner.apply_effect("wet")
        if again:
            context.wait(self.linger)


def load_rich():
    return gas.load(RULES, tasks=[Linger])


CONTENT = load_rich()
BUTTONS = ["Command.Light"] * 3 + ["Command.Heavy", "Command.Down", "Command.Dodge"]
HOST = {"near": lambda actor: [each for _, each in sorted(actor._kernel.actors.items())][:2]}


def new_world(seed, content=CONTENT):
    world = gas.World(content, seed=seed, host=HOST)
    for kind in ("mage", "ogre", "mage"):
        world.spawn(kind)
    return world


def step(world, seed):
    """Make one call, chosen by `seed` and the world's state."""
    dice = random.Random(seed)
    pick = dice.choice
    a, b = pick(world.actors), pick(world.actors)
    effect, ability = pick(sorted(world.content.effects)), pick(sorted(world.content.abilities))
    own = pick(sorted(a.abilities) or [ability])
    handle, run = pick(a.effects or [None]), pick(a.running or [None])
    calls = [
        *[lambda: world.tick(pick([1 / 60, 0.1, 0.123456789012, 0.5]))] * 8,
        *[lambda: a.apply_effect(effect, source=b, level=pick([1, 2]))] * 8,
        *[lambda: a.activate(own, target=b)] * 7,
        *[lambda: a.buffer.press(pick(BUTTONS), target=b)] * 9,
        *[lambda: a.buffer.release(pick(BUTTONS), target=pick([None, b]))] * 2,
        lambda: a.buffer.flush(*pick([(), ("Command.Light",)])),
        lambda: pick([a.buffer.open_window, a.buffer.close_window])("parry"),
        lambda: pick([lambda: a.buffer.notify("step"), a.buffer.end_montage])(),
        lambda: a.buffer.jump("spin", queue=pick([False, True])),
        lambda: a.buffer.set_play_rate(pick([0, 0.7, 2])),
        lambda: a.apply_effect(b.make_spec("chill")),
        lambda: a.remove_effect(effect, pick([None, 1])),
        lambda: handle and a.remove_effect(handle),
        lambda: handle and handle.set_level(3),
        lambda: handle and handle.remaining < 99 and handle.retime(0.4),
        lambda: run and pick([run.cancel, run.end, run.release, lambda: run.give_target(b)])(),
        lambda: pick([a.cancel, a.release, lambda name: a.give_target(name, b)])(own),
        lambda: a.can_activate(own, target=b),
        lambda: pick([a.grant_ability, a.revoke_ability])(ability),
        lambda: own in a.abilities and a.set_ability_level(own, 2),
        lambda: pick([a.tags.add, a.tags.remove, a.tags.remove])("State.Wet"),
        lambda: a.set_base(pick(["Health", "Mana", "Power"]), dice.uniform(20, 100)),
        lambda: a.emit("Event.Hit", source=b, params={"amount": 4}, tags=["Element.Fire"]),
        lambda: world.emit("Event.Alarm"),
        lambda: a.set_clock_rate(pick([0, 0.5, 1, 1, 1.7])),
        lambda: a.advance_clock("turn"),
        lambda: world.advance_clock("round"),
        lambda: world.despawn(a) if len(world.actors) > 2 else world.spawn("ogre", {"Power": 7}),
    ]
    with suppress(gas.GasError):  # A riposte started by hand has no event, and fails.
        pick(calls)()


def run_on(world, seconds=1):
    with suppress(gas.GasError):
        world.advance_to(world.now + seconds)
