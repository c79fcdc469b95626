import pytest

import gas
from tests.state.game import patched

SWORD = """
moveset = "sword"
abilities = ["first", "second"]

[commands."Command.Light"]
ttl = 0.3

[montages.swing]
length = 30
windows = [
  { name = "hit", frames = [6, 9], on_open = [{ apply = "hit" }] },
  { name = "combo", frames = [14, 24] },
  { name = "guard", frames = [3, 20], grants = ["Team.Red"], effects = ["link"] },
]

[abilities.first]
tasks = [{ play = "swing" }]

[abilities.second]
tasks = [{ play = "swing" }]

[movesets.sword]
routes = [
  { from = "idle", command = "Command.Light", to = "first" },
  { from = "first", window = "combo", command = "Command.Light", to = "second" },
]
"""


def sword(old="", new="", add=""):
    assert old in SWORD
    return patched(add=SWORD.replace(old, new) + add)


CONTENT = sword()


def combo():
    """At frame 5 of the first swing, with the next press waiting."""
    world = gas.World(CONTENT)
    mage, ogre = world.spawn("mage"), world.spawn("ogre")
    ogre.buffer.press("Command.Light", target=mage)
    world.tick(5 / 60)
    return world, ogre, ogre.buffer.press("Command.Light", target=mage)


def test_a_save_in_the_middle_of_a_combo_goes_on_with_it():
    world, *_ = combo()
    loaded = gas.World.from_data(world.to_data(), CONTENT)
    mage, ogre = loaded
    assert (ogre.buffer.playhead.frame, ogre["Armor"], "Team.Red" in ogre.tags) == (5, 15, True)
    for each in (world, loaded):
        each.tick(16 / 60)
    assert (ogre.buffer.action, ogre.buffer.combo, mage["Health"]) == ("second", 2, 40)
    assert loaded.checksum() == world.checksum()


@pytest.mark.parametrize(
    "act",
    [
        lambda buffer: buffer.release("Command.Light"),
        lambda buffer: buffer.flush(),
        lambda buffer: buffer.set_play_rate(2),
        lambda buffer: buffer.close_window("guard"),
    ],
)
def test_the_checksum_covers_presses_playback_and_windows(act):
    world, ogre, _ = combo()
    before = world.checksum()
    act(ogre.buffer)
    assert world.checksum() != before


def test_a_combo_goes_on_in_another_world():
    home, ogre, _ = combo()
    away = gas.World(CONTENT)
    away.tick(77)
    ogre = away.import_actor(home.export_actor(ogre))
    away.tick(9 / 60)
    assert (ogre.buffer.action, ogre.buffer.playhead.frame, ogre["Armor"]) == ("second", 0, 5)


def test_a_playing_montage_keeps_its_frames_and_the_next_has_the_new_ones():
    world, ogre, press = combo()
    assert world.reload(sword("[14, 24]", "[2, 4]")) == ()
    world.tick(9 / 60)
    assert press.outcome == "started"
    assert ogre.buffer.playhead.windows[1].frames == (2, 4)


def test_a_press_keeps_its_ttl_and_takes_a_new_route_at_once():
    world, ogre, press = combo()
    world.reload(sword("ttl = 0.3", "ttl = 0.01"))
    assert press.remaining == 0.3
    world.reload(sword('window = "combo"', 'window = "guard"'))
    assert (press.outcome, ogre.buffer.action) == ("started", "second")


def test_an_open_window_grants_what_it_now_says():
    world, ogre, _ = combo()
    world.reload(sword('grants = ["Team.Red"]', 'grants = ["State.Stunned"]'))
    assert list(ogre.tags) == ["State.Stunned"]
    world.tick(1)
    assert list(ogre.tags) == []


def test_a_montage_that_loses_a_window_is_cancelled_and_its_windows_close():
    world, ogre, press = combo()
    heard = []
    ogre.buffer.flush()
    ogre.on_montage(lambda change: heard.append((change.kind, change.name, change.reason)))
    content, data = sword('name = "hit"', 'name = "strike"'), world.to_data()
    (adjustment,) = world.reload(content)
    assert (adjustment.name, heard) == ("first", [("closed", "guard", "cancelled")])
    for each in (ogre, gas.World.from_data(data, content)[2]):
        assert (each.buffer.action, each["Armor"], list(each.tags)) == (None, 5, [])


def test_a_montage_plays_on_with_a_window_that_is_put_in_front():
    world, ogre, _ = combo()
    late = '{ name = "late", frames = [10, 12], on_open = ["owner.Mana -= 1"] }'
    ogre.buffer.flush()
    content, data = sword("windows = [", f"windows = [{late},"), world.to_data()
    assert world.reload(content) == ()
    for each in (world, gas.World.from_data(data, content)):
        assert "Team.Red" in each[2].tags
        each.tick(1)
        assert (each[1]["Health"], each[2]["Mana"], list(each[2].tags)) == (70, 99, [])


def test_a_run_that_a_moved_task_cancels_closes_its_windows_with_their_hooks():
    def rules(tasks):
        first = f"[abilities.first]\ntasks = [{tasks}]"
        text = SWORD.replace('[abilities.first]\ntasks = [{ play = "swing" }]', first)
        return patched(add=text.replace('["link"] }', '["link"], on_close = ["owner.Mana -= 1"] }'))

    world = gas.World(rules('"owner.Mana -= 10", { play = "swing" }'))
    world.spawn("ogre").buffer.press("Command.Light")
    world.tick(5 / 60)
    content, data = rules('{ play = "swing" }, "owner.Mana -= 10"'), world.to_data()
    assert [each.outcome for each in world.reload(content)] == ["ended"]
    assert world[1]["Mana"] == gas.World.from_data(data, content)[1]["Mana"] == 89


def test_a_press_follows_a_redirect_or_is_flushed_with_its_command():
    world, _, press = combo()
    world.reload(sword("Light", "Quick", '[redirects]\n"Command.Light" = "Command.Quick"'))
    assert (press.command, press.outcome) == ("Command.Quick", None)
    (adjustment,) = world.reload(sword("Light", "Fast"))
    assert (adjustment.kind, adjustment.outcome, press.outcome) == ("command", "missing", "flushed")
