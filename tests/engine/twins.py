"""Checking that some play goes the same way after a save, an undo, a reload and in a replay."""

import gas
from gas import replay
from tests.scene import content


def play_twins(rules, steps, folder, host=None):
    """Play `steps` in a world of three units, and return that world."""
    pack, patched = content(rules), content(rules + "\n[effects.added_by_a_patch]\n")
    world, path, saves, sums = gas.World(pack, host=host), folder / "fight.replay", [], []
    with replay.record(world, path):
        for _ in range(3):
            world.spawn("unit")
        for step in steps:
            saves.append(world.to_data())
            before = world.snapshot()
            step(world)
            sums.append(world.checksum())
            world.restore(before)
            step(world)
            assert world.checksum() == sums[-1]
    assert replay.Replay(path).play() is None
    for start, save in enumerate(saves):
        same, other = (gas.World.from_data(save, each, host=host) for each in (pack, patched))
        for step, expected in zip(steps[start:], sums[start:], strict=True):
            step(same)
            step(other)
            assert same.checksum() == expected
        assert _outline(other) == _outline(world)
    return world


def _outline(world):
    return [
        (dict(actor.attributes), [(it.name, it.stacks, it.remaining) for it in actor.effects])
        for actor in world.actors
    ]
