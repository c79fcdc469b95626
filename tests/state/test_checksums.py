"""A checksum that reads only what has changed equals one that reads everything."""

import enum
import gc
import weakref

import pytest

import gas
from gas import state
from tests.state.game import CONTENT, patched


def crowd():
    world = gas.World(CONTENT)
    mages = [world.spawn("mage") for _ in range(8)]
    world.checksum(), world.checksum()
    return world, mages


def test_each_change_is_noticed_and_so_is_undoing_it():
    world, (a, b, c, *_) = crowd()
    start, seen = world.snapshot(), [world.checksum()]
    for change in (
        lambda: a.set_base("Mana", 50),
        lambda: a.activate("guard", target=b),
        lambda: c.apply_effect("link", source=b),
        lambda: b.remove_effect("link"),
        lambda: world.despawn(b),
        lambda: c.remove_effect("link"),
        lambda: world.spawn("ogre"),
        lambda: world.tick(20),
        lambda: world.reload(patched("Armor = 5", "Armor = 5\nLuck = 1")),
    ):
        change()
        assert world.checksum() == state.checksum(world._kernel) not in seen
        seen.append(world.checksum())
    world.reload(CONTENT)
    world.restore(start)
    assert world.checksum() == seen[0]


def test_a_preview_has_checksums_of_its_own():
    world, (a, *_) = crowd()
    before = world.checksum()
    with world.preview():
        a.set_base("Mana", 50)
        assert world.checksum() != before
    assert world.checksum() == before


def test_a_world_that_is_no_longer_asked_lets_go_of_its_past(monkeypatch):
    monkeypatch.setattr("gas.engine.core.history._TIDY_ABOVE", 32)
    world, mages = crowd()
    world.despawn(mages[0])
    gone = weakref.ref(mages.pop(0))
    for number in range(2000):
        mages[0].set_base("Mana", number % 100)
    gc.collect()
    assert gone() is None and not world._kernel.history.recording
    assert world.checksum() == state.checksum(world._kernel)


@pytest.mark.parametrize("tidy_above", [8, 9, 10])
def test_it_is_right_however_much_was_written_since_the_last(monkeypatch, tidy_above):
    monkeypatch.setattr("gas.engine.core.history._TIDY_ABOVE", tidy_above)
    world, mages = crowd()
    for writes in range(50):
        for number in range(writes):
            mages[0].set_base("Mana", number)
        assert world.checksum() == state.checksum(world._kernel), writes


def test_a_name_may_be_given_as_an_enum():
    slots, sums = enum.StrEnum("slots", ["ring"]), set()
    for slot in ("ring", slots.ring):
        world = gas.World(CONTENT)
        world.spawn("ogre").equip(slot, ["link"])
        sums.add(world.checksum())
    assert len(sums) == 1
