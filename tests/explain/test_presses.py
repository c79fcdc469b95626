"""Why did my press not fire?"""

import pytest

import gas
from gas.explain import timeline

RULES = gas.loads(
    """
[tags]
Invulnerable = ""

[commands]
Light = { ttl = 0.1 }
Dodge = { ttl = 0.5, priority = 1 }

[attribute_sets.Body]
Stamina = 10

[montages.swing]
length = 30
windows = [
  { name = "buffer", frames = [4, 30], accepts = ["Light"] },
  { name = "combo", frames = [14, 24], grants = ["Invulnerable"] },
]
notifies = [{ name = "whoosh", frame = 27 }]

[abilities]
cut = { tasks = [{ play = "swing" }] }
thrust = { tasks = [{ wait = 1 }] }
roll = { cost = { Stamina = 20 } }

[movesets.sword]
routes = [
  { from = "idle", command = "Light", to = "cut" },
  { from = "cut", window = "combo", command = "Light", to = "thrust" },
  { command = "Dodge", to = "roll" },
]

[actors.hero]
attribute_sets = ["Body"]
abilities = ["cut", "thrust", "roll"]
moveset = "sword"
"""
)


def play(*presses, until=60, traced=True):
    """A hero who swings at frame 0 and then makes these presses, each a command and a frame."""
    world = gas.World(RULES)
    hero, trace = world.spawn("hero"), world.trace() if traced else None
    handles = []
    for command, frame in (("Light", 0), *presses):
        world.advance_to(frame / 60)
        handles.append(hero.buffer.press(command))
    world.advance_to(until / 60)
    return hero, handles[1:], trace


def test_an_expired_press_is_shown_beside_the_window_that_it_missed():
    hero, [press], _ = play(("Light", 5))
    assert hero.explain(press).text(fps=60).splitlines() == [
        "Light of hero#1 expired (window: combo is not open)",
        "    0f  ability cut activated",
        "    4f  window buffer of swing opened",
        f">   5f  Light #{press.id} was pressed",
        f">   5f  Light #{press.id} was stored",
        f">   5f  Light #{press.id} waits (window: combo is not open)",
        f">  11f  Light #{press.id} expired (window: combo is not open)",
        "   14f  window combo of swing opened",
        "   24f  window combo of swing closed (finished)",
        "   27f  notify whoosh of swing",
        "   30f  window buffer of swing closed (finished)",
        "   30f  ability cut ended (finished)",
    ]


@pytest.mark.parametrize(
    "presses, verdict",
    [
        ([("Light", 2)], "was rejected (accepts: no window that accepts it is open)"),
        ([("Light", 10)], "started"),
        (
            [("Light", 9), ("Light", 10)],
            "was replaced by a newer press (window: combo is not open)",
        ),
        ([("Dodge", 1)], "expired (cost: needs 20 Stamina, has 10)"),
        ([("Dodge", 50)], "waits (cost: needs 20 Stamina, has 10)"),
        (
            [("Dodge", 1), ("Light", 10)],
            "was overtaken by a later press (cost: needs 20 Stamina, has 10)",
        ),
    ],
)
@pytest.mark.parametrize("traced", [True, False])
def test_each_outcome_is_given_with_its_reason(presses, verdict, traced):
    hero, [press, *_], _ = play(*presses, traced=traced)
    assert str(hero.explain(press)).splitlines()[0] == f"{press.command} of hero#1 {verdict}"


def test_a_command_stands_for_its_newest_press_and_a_record_for_its_own():
    hero, [early, late], trace = play(("Light", 2), ("Light", 10))
    assert hero.explain("light") == hero.explain(late)
    assert str(hero.explain(late)).endswith(f"0.233s  Light #{late.id} started thrust")
    pressed = next(each for each in trace.of(gas.CommandChange) if each.id == early.id)
    assert hero.explain(pressed) == hero.explain(early)


def test_a_command_that_was_not_traced_says_so():
    with pytest.raises(gas.GasError, match=r"no press of Light .* call world.trace\(\)"):
        play(traced=False)[0].explain("Light")


def test_a_window_grants_a_tag():
    hero, _, _ = play(until=15)
    assert str(hero.explain("Invulnerable")).endswith("Invulnerable  window combo of cut")


def test_a_timeline_can_count_in_frames():
    *_, trace = play(until=4)
    assert timeline(trace, fps=30).endswith("2f  hero#1  window buffer of swing opened")
    with pytest.raises(gas.GasError, match="above 0"):
        timeline(trace, fps=0)
