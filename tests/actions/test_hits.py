"""Windows that open together all hit, and a window hits each actor once."""

import copy
import os
import random

import pytest

import gas
from tests.scene import content

RUNS = int(os.environ.get("GAS_FUZZ_RUNS", 60))

STOPS = {
    "stun": '{ apply = "stun" }',
    "cancel": '{ cancel = "jab" }',
    "revoke": '{ revoke = "jab" }',
    "despawn": '{ despawn = "target" }',
}
HITS = {
    "on_open": 'windows = [{{ name = "hit", frames = [{0}, 9], on_open = [{1}] }}]',
    "notify": 'notifies = [{{ name = "hit", frame = {0}, do = [{1}] }}]',
    "hits": 'windows = [{{ name = "hit", frames = [{0}, 9], hits = "[target]", on_hit = [{1}] }}]',
}


def boxers(count, hit, stop, frame=6):
    tasks = f'"target.X += 10 * combo(source)", {STOPS[stop]}, "target.X += 1"'
    world = gas.World(
        content(
            f"""
            [commands.Jab]
            [effects.stun]
            duration = 1
            grants = ["Stunned"]
            [abilities.jab]
            interrupted_by = ["Stunned"]
            tasks = [{{ play = "jab" }}]
            [montages.jab]
            length = 20
            {HITS[hit].format(frame, tasks)}
            [movesets.fists]
            routes = [{{ from = "idle", command = "Jab", to = "jab" }}]
            [actors.boxer]
            extends = "unit"
            abilities = ["jab"]
            moveset = "fists"
            """
        )
    )
    return world, [world.spawn("boxer") for _ in range(count)]


@pytest.mark.parametrize("stop", STOPS)
@pytest.mark.parametrize("hit", HITS)
def test_two_equal_jabs_trade(hit, stop):
    world, (first, second) = boxers(2, hit, stop)
    first.buffer.press("Jab", second)
    second.buffer.press("Jab", first)
    world.tick(6 / 60)
    assert first["X"] == second["X"] == (10 if stop == "despawn" else 11)
    assert not first.running and not second.running


@pytest.mark.parametrize("hit", HITS)
def test_a_jab_that_is_one_frame_later_loses(hit):
    world, (first, second) = boxers(2, hit, "stun")
    first.buffer.press("Jab", second)
    world.tick(1 / 60)
    second.buffer.press("Jab", first)
    world.tick(1)
    assert (first["X"], second["X"]) == (0, 11)


@pytest.mark.parametrize("seed", range(RUNS))
def test_the_order_of_calls_at_one_instant_does_not_change_which_windows_hit(seed):
    dice = random.Random(seed)
    count, stop = dice.randint(2, 4), dice.choice(["stun", "cancel", "revoke"])
    setup = (count, dice.choice([*HITS]), stop, dice.randint(1, 4))
    frames = [
        [
            (who, (who + dice.randrange(1, count)) % count)
            for who in range(count)
            if dice.random() < 0.5
        ]
        for _ in range(dice.randint(1, 6))
    ]

    def play(arrange):
        world, fighters = boxers(*setup)
        for presses in frames:
            for who, whom in arrange(presses):
                fighters[who].buffer.press("Jab", fighters[whom])
            world.tick(1 / 60)
        world.tick(2)
        return [each["X"] for each in fighters]

    assert play(list) == play(reversed) == play(lambda it: dice.sample(it, len(it)))


SWEEP = """
[host.in_reach]
params = ["actor"]
returns = "actors"

[abilities.sweep]
tasks = [{ play = "sweep" }]

[montages.sweep]
length = 20
[[montages.sweep.windows]]
name = "blade"
on_hit = ["target.X += 1"]
"""
POLLED = 'hits = "in_reach(owner)"\n'


def sweeping(keys):
    host = {"in_reach": lambda actor: [each for each in actor.world if "Wet" in each.tags]}
    world = gas.World(content(SWEEP + keys), host=host)
    knight = world.spawn("unit")
    knight.grant_ability("sweep")
    knight.activate("sweep")
    return world, knight


@pytest.mark.parametrize("enters, hit_at", [(0, 6), (6.5, 7), (7.5, 8), (8.5, None)])
def test_a_window_lands_once_on_a_foe_who_enters_it_late(enters, hit_at):
    world, _ = sweeping(POLLED + "frames = [6, 9]")
    foe = world.spawn("unit")
    world.advance_to(enters / 60)
    foe.tags.add("Wet")
    hits = []
    foe.on_attribute("X", lambda change: hits.append(round(change.time * 60)))
    world.tick(1)
    assert hits == ([hit_at] if hit_at else [])


def test_a_saved_window_remembers_whom_it_has_hit():
    world, _ = sweeping(POLLED + "frames = [6, 9]")
    foe = world.spawn("unit")
    foe.tags.add("Wet")
    world.advance_to(6.5 / 60)
    loaded = copy.deepcopy(world)
    loaded.tick(1)
    assert loaded[foe.id]["X"] == 1


def test_a_game_can_open_the_window_and_report_the_hits():
    world, knight = sweeping("")
    foe, other = world.spawn("unit"), world.spawn("unit")
    assert not knight.buffer.hit("blade", foe)
    knight.buffer.open_window("blade")
    assert knight.buffer.hit("blade", foe) and not knight.buffer.hit("blade", foe)
    assert knight.buffer.hit("blade", foe, other)
    assert knight.buffer.close_window("blade") and knight.buffer.open_window("blade")
    assert knight.buffer.hit("blade", foe)
    assert (foe["X"], other["X"]) == (2, 1)


def test_a_window_that_the_game_opens_looks_for_hits_from_then_on():
    world, knight = sweeping(POLLED)
    early, late = world.spawn("unit"), world.spawn("unit")
    early.tags.add("Wet")
    world.tick(10 / 60)
    knight.buffer.open_window("blade")
    assert early["X"] == 1
    late.tags.add("Wet")
    world.tick(1)
    assert (early["X"], late["X"]) == (1, 1)


def test_closing_a_window_that_looks_for_hits_brings_nothing_forward():
    rules = """
    [montages.sweep]
    length = 60
    windows = [{ name = "blade", hits = "[]", on_hit = ["target.X += 1"] }]
    notifies = [{ name = "stamp", frame = 30, do = ["owner.X += 1"] }]
    [abilities.sweep]
    tasks = [{ play = "sweep" }]
    """
    world = gas.World(content(rules))
    knight = world.spawn("unit")
    knight.grant_ability("sweep")
    knight.activate("sweep")
    knight.buffer.open_window("blade")
    knight.buffer.close_window("blade")
    world.tick(29 / 60)
    assert knight["X"] == 0
    world.tick(1 / 60)
    assert knight["X"] == 1


SWINGS = """
[montages.high]
length = 10
notifies = [{ name = "hit", frame = 5, do = ["owner.X = 1"] }]
[montages.low]
length = 30
notifies = [{ name = "hit", frame = 20, do = ["owner.X = 2"] }]
[tables.swings]
1 = "high"
2 = "low"
[abilities.swing]
"""


@pytest.mark.parametrize(
    "keys",
    [
        """tasks = [{ play = "'low' if level > 1 else 'high'" }, "owner.Gold = now"]""",
        """tasks = [{ play = "table('swings', level)" }, "owner.Gold = now"]""",
        """vars = { m = "table('swings', level)" }\ntasks = [{ play = "m" }, "owner.Gold = now"]""",
        """tasks = ["m = 'low'", { play = "m", among = ["high", "low"] }, "owner.Gold = now"]""",
    ],
)
def test_play_takes_its_name_from_a_formula(keys):
    world = gas.World(content(SWINGS + keys))
    unit = world.spawn("unit")
    unit.grant_ability("swing", 2)
    unit.activate("swing")
    world = copy.deepcopy(world)
    assert world[unit.id].buffer.playhead.montage == "low"
    world.tick(1)
    assert (world[unit.id]["X"], world[unit.id]["Gold"]) == (2, 0.5)


@pytest.mark.parametrize(
    "keys, message",
    [
        ('params = ["m"]\ntasks = [{ play = "m" }]', "`among`"),
        ('params = ["m"]\ntasks = [{ play = "m", among = ["lo"] }]', "'low'"),
        ("""tasks = [{ play = "'low' if level else 'hihg'" }]""", "'high'"),
        ("""tasks = [{ play = "'low' if level else 'swing'" }]""", "unknown montage"),
        ('tasks = [{ play = "low", among = ["low"] }]', "is a formula"),
        ('[montages.m]\nwindows = [{ name = "w", hits = "[owner]" }]', "needs `on_hit`"),
    ],
)
def test_a_mistaken_play_or_window_is_a_load_error(keys, message):
    with pytest.raises(gas.ContentError, match=message):
        content(SWINGS + keys)
