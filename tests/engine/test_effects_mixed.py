"""Random play with every feature of effects goes the same way however the world got there."""

import random
from pathlib import Path

import gas
from tests.differential.packs import seeds
from tests.net.table import Table

TEXT = Path(__file__).with_name("mixed.toml").read_text()
CONTENT, PATCHED = gas.loads(TEXT), gas.loads(TEXT + "\n[effects.added_by_a_patch]")
ABILITIES = ["dress", "steal", "spread", "meddle"]


def step(world, seed):
    dice = random.Random(seed)
    while len(world.actors) < 3:
        world.spawn("unit")
    one, other = dice.choice(world.actors), dice.choice(world.actors)
    name = dice.choice(["wet", "bleed", "mark", "hush", "banner", "pool", "heavy"])
    pools = one.find_effects("pool")
    calls = [
        *[lambda: one.apply_effect(name, source=other, level=dice.randint(1, 2))] * 6,
        *[lambda: one.activate(dice.choice(ABILITIES), target=other)] * 4,
        *[lambda: world.tick(dice.choice([0.1, 0.25, 0.7]))] * 4,
        *[lambda: [pool.enter(other) for pool in pools]] * 2,
        lambda: [pool.leave(other) for pool in pools],
        lambda: other.equip("hand", one.unequip("hand")),
        lambda: one.remove_effect("Buff", stacks=2, by=other),
        lambda: one.advance_clock("turn"),
        lambda: one.emit("Ping"),
        lambda: one.set_clock_rate(dice.choice([0, 0.5, 1, 1])),
        lambda: dice.random() < 0.2 and world.despawn(one),
    ]
    dice.choice(calls)()


def outline(actor):
    effects = [
        (it.name, it.level, it.stacks, it.remaining, it.next_tick, it.inhibited, it.slot)
        for it in actor.effects
    ]
    return dict(actor.attributes), effects


def check_banners(world):
    for actor in world.actors:
        wanted = "Team" in actor.tags or actor["Health"] < 99
        for bearer in world.actors if wanted and "Wet" not in actor.tags else ():
            banners = sum(not it.inhibited for it in bearer.find_effects("banner"))
            held = [it for it in actor.find_effects("rally") if it.remaining == float("inf")]
            assert sum(it.source is bearer for it in held) >= banners


@seeds
def test_saves_patches_undo_and_listeners_change_nothing(seed):
    world, twin, patched = (gas.World(CONTENT, seed) for _ in range(3))
    twin.on_lasting_cue("Glow", gas.LastingCue)
    twin.trace()
    for turn in range(150):
        if turn % 7 == 0:
            before = world.snapshot()
            for aside in range(4):
                step(world, f"aside {seed} {turn} {aside}")
            world.restore(before)
        if turn % 25 == 24:
            twin = gas.World.from_data(twin.to_data(), CONTENT)
            patched.reload(PATCHED if turn % 2 else CONTENT)
        for each in (world, twin, patched):
            step(each, f"{seed} {turn}")
        assert twin.checksum() == world.checksum()
        assert [*map(outline, patched.actors)] == [*map(outline, world.actors)]
        check_banners(world)


@seeds
def test_predicting_clients_come_to_agree_with_the_server(seed):
    table, dice = Table(CONTENT, kind="unit"), random.Random(seed)
    seats = table.pair()
    for _ in range(12):
        for seat in seats:
            seat.client.activate(seat.me, dice.choice(ABILITIES), seat.sees(dice.choice(seats)))
        dice.choice(table.world.actors).apply_effect(dice.choice(["wet", "hush", "pool"]))
        table.run(0.2)
    table.freeze(0.5)
    for seat in seats:
        assert [*map(outline, seat.world.actors)] == [*map(outline, table.world.actors)]
