"""Fights in which fighters take turns, and actors that the rules spawn."""

import pytest

import gas
from gas import sim
from tests.sim.packs import BASE, once

RULES = """
clocks = { starts = {}, ends = {}, round = { scope = "world" } }
host.foes = { params = ["who"], returns = "actors" }

[abilities.jab]
cooldown = { time = 1, clock = "starts", charges = 2 }
tasks = ["target.Health -= 10"]

[effects.rot]
duration = "infinite"
clock = "starts"
period = 1
tick_modifiers = [{ attribute = "Health", add = -100 }]

[effects.splits]
duration = "infinite"
on_end = [{ repeat = 2, do = [{ spawn = "body", attributes = { MaxHealth = 10 } }] }]

[effects.blast]
on_apply = [{ each = "foes(owner)", do = ["target.Health -= 7"] }]

[effects.fuse]
duration = 1
clock = "ends"
on_end = [{ apply = "blast" }, { despawn = "owner" }]

[abilities.call]
cooldown = 99
tasks = [{ spawn = "wolf" }]

[abilities.plant]
cooldown = 99
tasks = [{ spawn = "bomb" }]

[actors]
boxer = { extends = "body", abilities = ["jab", "call", "plant"] }
rotten = { extends = "boxer", effects = ["rot"] }
slime = { extends = "body", attributes = { MaxHealth = 10 }, effects = ["splits"] }
wolf = { extends = "boxer", effects = ["blast"] }
bomb = { effects = ["fuse"] }
"""
TURNS = 'turns = { start = ["starts"], end = ["ends"], round = ["round"] }'
JABS = 'actor = "boxer", priorities = ["jab"]'


def fight(keys=TURNS, limit=20, **fighters):
    listed = "\n".join(f"fighters.{name} = {{ {each} }}" for name, each in fighters.items())
    head = f'[simulations.fight]\ntime_limit = {limit}\nhost.foes = "enemies"'
    return gas.loads(BASE, RULES, f"{head}\n{keys}\n{listed}")


def story(run):
    lines = []
    for each in run.trace:
        who = run.names.get(each.actor.id, each.actor.kind) if each.actor else "world"
        if isinstance(each, gas.ClockChange):
            lines.append(f"{each.time:g} {who} {each.clock}")
        elif isinstance(each, gas.AbilityChange) and each.kind == "activated":
            lines.append(f"{each.time:g} {who} {each.ability}")
    return lines


def test_each_fighter_does_all_it_can_between_its_own_two_clocks():
    run = once(fight(limit=1, a=JABS, b=JABS))
    assert run.outcome == "timeout"
    assert story(run) == [
        *("0 a starts", "0 a jab", "0 a jab", "0.5 a ends"),
        *("0.5 b starts", "0.5 b jab", "0.5 b jab", "1 b ends", "1 world round"),
    ]


def test_whoever_is_listed_first_wins_an_even_fight_every_time():
    report = sim.simulate(fight(a=JABS, b=JABS), "fight", runs=8)
    assert (report["win.a"].mean, report["duration"].mean) == (1, 8)


def test_the_order_is_read_again_each_round():
    keys = 'turns = { start = ["starts"], order = "owner.Health", seconds = 6 }'
    run = once(fight(keys, 12, a=JABS, b='actor = "body"'))
    turns = [each for each in story(run) if each.endswith("starts")]
    assert turns == ["0 a starts", "3 b starts", "6 b starts", "9 a starts"]


def test_a_fighter_who_falls_as_its_turn_starts_does_not_act():
    run = once(fight(limit=1, a='actor = "rotten", priorities = ["jab"]', b="actor='body'", c=JABS))
    assert [each.split(maxsplit=1)[1] for each in story(run)][:2] == ["a starts", "b starts"]


def test_a_summon_plays_its_kind_s_list_next_round_and_counts_for_its_summoner():
    wolf = 'count = 0, priorities = ["jab"]'
    run = once(
        fight(limit=2, a='actor = "boxer", priorities = ["call"]', b="actor='body'", wolf=wolf)
    )
    assert [each for each in story(run) if "jab" in each] == ["1.66667 wolf jab"] * 2
    assert (run.metrics["damage.a"], run.metrics["damage.a.effect.blast"]) == (27, 7)
    assert (run.metrics["uses.a.jab"], run.metrics["health.b"]) == (2, 73)


@pytest.mark.parametrize("keys", [TURNS, "clocks = { starts = 1 }"])
def test_summons_keep_their_team_standing(keys):
    run = once(fight(keys, a=JABS, slime=""))
    assert (run.winner, run.metrics["uses.a.jab"], run.metrics["damage.a"]) == ("a", 3, 30)


@pytest.mark.parametrize("keys", [TURNS, "clocks = { ends = 1 }"])
def test_a_summon_with_no_health_is_no_target_but_its_clocks_move(keys):
    run = once(fight(keys, 3, a='actor = "boxer", priorities = ["plant"]', b=JABS))
    assert (run.metrics["damage.a"], run.metrics["health.b"]) == (7, 93)
    assert run.metrics["taken.a"] == run.metrics["damage.b"] > 0


@pytest.mark.parametrize(
    "keys, message",
    [
        ('turns.start = ["start"]', "unknown clock 'start'; did you mean 'starts'"),
        ('turns.end = ["ends"]\nclocks.ends = 1', "`clocks` already steps 'ends'"),
        ("turns.seconds = 0", "expected from 0.001"),
        ('turns.order = "owner.Helth"', "did you mean 'Health'"),
    ],
)
def test_mistakes_in_turns_are_reported(keys, message):
    with pytest.raises(gas.ContentError, match=message):
        once(fight(keys, a=JABS))
