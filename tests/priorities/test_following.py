"""A priority list plays an actor in a game's own world."""

import pytest

import gas
from gas import replay, sim

RULES = """
tags = { "State.Stunned" = "", "Team.Hero" = "" }
host.distance = { params = ["a", "b"], returns = "number", default = 0 }
commands."Command.Draw" = {}

[attribute_sets.Vitals]
Health = { initial = 100, min = 0, max = 100 }
Mana = 0

[effects.stun]
duration = 2.5
grants = ["State.Stunned"]

[abilities]
bite = { cooldown = 1, blocked_by = ["State.Stunned"], tasks = ["target.Health -= 5"] }
bolt = { cooldown = 3, cost = { Mana = 10 }, tasks = ["target.Health -= 20"] }
mend = { cooldown = 1, tasks = ["target.Health += 30"] }
draw = { cooldown = 9, tasks = [{ wait = { release = true } }, "target.Health -= 10 * waited"] }
snipe = { cooldown = 9, tasks = [{ wait = { target = true } }, "target.Health -= 7"] }
call = { cooldown = 60, tasks = [{ spawn = "pup" }] }

[movesets.bow]
routes = [{ command = "Command.Draw", to = "draw" }]

[priority_lists]
wolf = { priorities = ["bolt", "bite"] }
slow = { extends = "wolf", reaction = "rand(0.2, 0.4)" }
close = { priorities = [{ ability = "bite", if = "distance(owner, target) < 2" }] }
archer = { priorities = [{ press = "Command.Draw", hold = 1.5 }] }
sniper = { priorities = [{ ability = "snipe", target = "owner" }] }
leader = { priorities = ["call"] }
hunter = { target = "actors('Team.Hero')", priorities = ["bite"] }

[priority_lists.healer]
target = "ranked(ally.Health for ally in allies)"
priorities = [{ ability = "mend", if = "target.Health < 50" }]

[actors]
hero = { attribute_sets = ["Vitals"], grants = ["Team.Hero"] }
pup = { extends = "wolf", priority_list = "wolf" }
stray = { extends = "wolf", priority_list = "hunter" }

[actors.wolf]
attribute_sets = ["Vitals"]
abilities = ["bite", "bolt", "mend", "draw", "snipe", "call"]
moveset = "bow"

[simulations.hunt]
time_limit = 10
fighters = { wolf = { priorities = "slow", attributes = { Mana = 20 } }, hero = {} }
"""
CONTENT = gas.loads(RULES)


def hunt(priority_list, host=None, mana=0):
    world = gas.World(CONTENT, seed=1, host=host)
    wolf, hero = world.spawn("wolf", {"Mana": mana}), world.spawn("hero")
    trace = world.trace()
    wolf.follow(priority_list, enemies=[hero])
    return world, wolf, hero, trace


def starts(trace):
    changes = trace.of(gas.AbilityChange)
    return [(each.time, each.ability) for each in changes if each.kind == "activated"]


@pytest.mark.parametrize("frames", [1, 75])
def test_it_takes_the_first_line_that_can_start_at_any_frame_rate(frames):
    world, wolf, hero, trace = hunt("wolf", mana=10)
    for _ in range(frames):
        world.tick(2.5 / frames)
    assert starts(trace) == [(0, "bolt"), (0, "bite"), (1, "bite"), (2, "bite")]
    assert (hero["Health"], wolf.following) == (65, "wolf")
    assert not trace.of(gas.Refused)


def test_it_wakes_when_its_obstacle_goes():
    world, wolf, hero, trace = hunt("wolf")
    wolf.apply_effect("stun")
    world.tick(2.75)
    wolf.set_base("Mana", 10)
    assert starts(trace) == [(0, "bite"), (2.5, "bite"), (2.75, "bolt")]


def test_a_condition_wakes_it_when_what_it_reads_changes():
    world, wolf, hero, trace = hunt("wolf")
    wolf.follow("healer", allies=[hero])
    world.tick(5)
    hero.set_base("Health", 40)
    assert (hero["Health"], starts(trace)[1:]) == (70, [(5, "mend")])


def test_the_game_is_asked_ten_times_a_second_and_not_during_a_cooldown():
    asked = []

    def distance(a, b):
        asked.append(a.world.now)
        return 1 if a.world.now > 0.25 else 9

    world, _, _, trace = hunt("close", {"distance": distance})
    world.tick(1.2)
    assert starts(trace) == [(0.3, "bite")]
    assert sorted(set(asked)) == [0, 0.1, 0.2, 0.3]


def test_it_moves_on_when_its_target_despawns():
    world, wolf, hero, _ = hunt("wolf")
    other = world.spawn("hero")
    wolf.follow("wolf", enemies=[hero, other])
    world.despawn(hero)
    world.tick(1)
    assert other["Health"] == 95


def test_inputs_are_held_and_targets_given():
    world, _, hero, _ = hunt("archer")
    world.tick(2)
    assert hero["Health"] == 85
    assert hunt("sniper")[2]["Health"] == 93


def test_stopping_lets_go_of_what_it_holds():
    world, wolf, hero, _ = hunt("archer")
    world.tick(0.5)
    wolf.stop_following()
    world.tick(60)
    assert (hero["Health"], wolf.following) == (95, None)


def test_an_actor_can_start_with_a_list_and_a_summon_has_its_summoners_enemies():
    assert hunt("leader")[2]["Health"] == 95
    world = gas.World(CONTENT)
    world.spawn("stray")
    world.tick(3)
    assert world.spawn("hero")["Health"] == 95


def test_a_failing_host_function_costs_one_look():
    def distance(a, b):
        return 1 / (a.world.now != 1)

    world, wolf, _, trace = hunt("close", {"distance": distance})
    with pytest.raises(ZeroDivisionError):
        world.tick(1.5)
    assert starts(trace) == [(0, "bite"), (1.1, "bite")]


def test_the_simulator_plays_the_same_fight():
    world, _, _, trace = hunt("slow", mana=20)
    world.tick(9.999)
    assert starts(sim.replay(CONTENT, "hunt", 1).trace) == starts(trace) != []


@pytest.mark.parametrize("name", ["slow", "archer", "close"])
def test_it_goes_on_the_same_after_a_save_a_restore_a_reload_and_in_a_replay(name, tmp_path):
    world, wolf, hero, _ = hunt(name, mana=20)
    recorder = replay.record(world, tmp_path / "hunt.replay")
    wolf.follow(name, enemies=[hero])
    world.tick(0.15)
    snapshot, saved = world.snapshot(), world.to_data()
    world.tick(6)
    recorder.stop()
    assert replay.Replay(tmp_path / "hunt.replay").play() is None
    health, loaded = hero["Health"], gas.World.from_data(saved, CONTENT)
    loaded.tick(6)
    assert loaded.checksum() == world.checksum() and health < 100
    world.restore(snapshot)
    world.reload(gas.loads(RULES, "[effects.other]"))
    world.tick(6)
    assert hero["Health"] == health


def test_a_list_that_a_patch_removes_is_reported():
    world, *_ = hunt("close")
    patched = gas.loads(RULES.replace("close =", "near ="))
    with pytest.raises(gas.GasError, match="'close'"):
        gas.World.from_data(world.to_data(), patched)
    renamed = gas.loads(RULES.replace("close =", "near ="), 'redirects.close = "near"')
    assert gas.World.from_data(world.to_data(), renamed)[1].following == "near"


@pytest.mark.parametrize(
    "written, message",
    [
        ('priorities = ["btie"]', "did you mean 'bite'"),
        ('priorities = [{ press = "Command.Darw" }]', "did you mean 'Command.Draw'"),
        ('priorities = [{ ability = "bite", params = { x = 1 } }]', "unknown param 'x'"),
        ("priorities = [{ hold = 1 }]", "either `ability` or `press`"),
        ('priorities = ["bite"]\ntarget = "3"', "a target is an actor"),
        ('priorities = ["blink"]\n[abilities.blink]', "takes no time; give it a cooldown"),
    ],
)
def test_a_mistake_is_a_load_error_with_its_line(written, message):
    with pytest.raises(gas.ContentError) as caught:
        gas.loads(RULES, f"[priority_lists.bad]\n{written}")
    (problem,) = caught.value.problems
    assert message in problem.message and problem.line


def test_a_mistaken_call_changes_nothing():
    world, wolf, hero, _ = hunt("wolf")
    before = world.checksum()
    with pytest.raises(gas.GasError, match="did you mean 'wolf'"):
        wolf.follow("wlof")
    with pytest.raises(gas.GasError, match="enemies must be a list of actors"):
        wolf.follow("slow", enemies=hero)
    assert world.checksum() == before


def test_explain_says_what_stands_in_the_way_of_each_line():
    _, wolf, _, _ = hunt("wolf")
    heading, bolt, bite = str(wolf.explain("priority_lists.wolf")).splitlines()
    assert heading == "wolf#1 follows wolf"
    assert "needs 10 Mana, has 0" in bolt and "bite has 1 s left" in bite


WORM = """
attribute_sets.Stats = { Health = 10 }
abilities.chomp = {}
priority_lists.hungry.priorities = [{ ability = "chomp", if = "target.Health > 5" }]
actors.worm = { attribute_sets = ["Stats"], abilities = ["chomp"] }
"""


def test_a_list_can_be_explained_between_turns():
    world = gas.World(gas.loads(WORM))
    worm, strong, weak = (
        world.spawn("worm"),
        world.spawn("worm"),
        world.spawn("worm", {"Health": 1}),
    )
    before = world.checksum()
    assert str(worm.explain("hungry", target=strong)).splitlines() == [
        "if worm#1 followed hungry",
        "  chomp  can be taken, on worm#2",
    ]
    assert worm.explain("hungry", target=weak).priorities[0].obstacle == "if"
    assert worm.explain("hungry").priorities[0].obstacle == "target"
    world.tick(0)
    assert worm.following is None and world.checksum() == before


def test_a_list_that_never_runs_out_is_named():
    world = gas.World(gas.loads(WORM))
    with pytest.raises(gas.GasError, match="list hungry on <worm #1> never runs out of things"):
        world.spawn("worm").follow("hungry", enemies=[world.spawn("worm")])
