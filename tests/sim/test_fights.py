"""How fighters choose, and how fights end."""

import pytest

import gas
from gas import sim
from gas.sim.players import Player
from tests.sim.packs import BASE, brawl, once, solo, starts

MOVES = """
[tags]
Ability = ""

[abilities.big]
tags = ["Ability"]
blocks = "Ability"
cooldown = 3
tasks = [{ wait = 1 }, "target.Health -= 30"]

[abilities.small]
tags = ["Ability"]
blocks = "Ability"
tasks = [{ wait = 1 }, "target.Health -= 10"]

[effects.rot]
duration = 5

[abilities.curse]
tasks = [{ apply = "rot" }]
"""

BUTTONS = """
[commands]
"Command.Light" = {}
"Command.Heavy" = {}
"Command.Draw" = {}

[montages.cut]
length = 60
windows = [
  { name = "buffer", frames = [20, 25], accepts = ["Command.Light"] },
  { name = "combo", frames = [30, 40] },
]

[abilities.first]
tasks = [{ play = "cut" }]

[abilities.second]
tasks = [{ wait = 1 }]

[abilities.smash]
cost = { Mana = 100 }
tasks = [{ wait = 1 }]

[abilities.draw]
cooldown = 60
tasks = [{ wait = { release = true } }, "target.Health -= 10 * waited"]

[movesets.sword]
routes = [
  { from = "idle", command = "Command.Light", to = "first" },
  { from = "first", window = "combo", command = "Command.Light", to = "second" },
  { from = "idle", command = "Command.Heavy", to = "smash" },
  { from = "idle", command = "Command.Draw", to = "draw" },
]
"""


def test_the_first_line_that_can_start_does():
    run = once(solo(MOVES, ["big", "small"], 5))
    assert starts(run) == [(0, "big"), (1, "small"), (2, "small"), (3, "big"), (4, "small")]
    assert (run.outcome, run.duration, run.metrics["damage.hero"]) == ("timeout", 5, 90)


def test_a_fighter_reacts_and_then_takes_what_is_best_by_then():
    run = once(solo(MOVES, ["big", "small"], 5, keys="reaction = 0.5"))
    assert starts(run) == [(0.5, "big"), (2, "small"), (3.5, "big")]


@pytest.mark.parametrize(
    "test, times",
    [
        ("remaining(target, 'rot') <= 1.25", [0, 3.75, 7.5]),
        ("now >= 6.283 and stacks(target, 'rot') == 0", [6.283]),
        ("2.05 <= now < 2.2 and stacks(target, 'rot') == 0", [2.05]),
    ],
)
def test_a_condition_on_time_is_met_at_its_millisecond(test, times):
    run = once(solo(MOVES, f'[{{ ability = "curse", if = "{test}" }}]'))
    assert [time for time, _ in starts(run)] == times


def test_an_abilitys_own_condition_on_time_wakes_the_fighter():
    rules = '[abilities.late]\nif = "now >= 4.5"\ncooldown = 60'
    assert starts(once(solo(rules, ["late"]))) == [(4.5, "late")]


@pytest.mark.parametrize(
    "obstacle, effect",
    [
        ('blocked_by = ["State.Held"]', 'grants = ["State.Held"]'),
        ('cooldown = { time = 60, tag = "State.Held" }', 'grants = ["State.Held"]'),
        ('tags = ["State.Held"]', 'blocks = "State.Held"'),
        ("cost = { Mana = 80 }", 'modifiers = [{ attribute = "Mana", add = -50 }]'),
        ('cost = { Mana = "10 * owner.Power" }', 'modifiers = [{ attribute = "Power", add = 5 }]'),
        ('blocked_by = "owner.Power > 10"', 'modifiers = [{ attribute = "Power", add = 5 }]'),
    ],
)
def test_a_fighter_acts_the_instant_that_its_obstacle_goes(obstacle, effect):
    rules = f"""
    tags."State.Held" = ""
    [abilities.move]
    {obstacle}
    tasks = [{{ wait = 60 }}]
    [effects.hindrance]
    duration = 2.5
    {effect}
    """
    assert starts(once(solo(rules, ["move"], hero='effects = ["hindrance"]'))) == [(2.5, "move")]


def test_a_quiet_day_costs_only_what_happens_in_it(monkeypatch):
    looks, play = [], Player.play
    monkeypatch.setattr(Player, "play", lambda self: looks.append(self) or play(self))
    run = once(solo("[abilities.nap]\ncooldown = 43200", ["nap"], 86400))
    assert starts(run) == [(0, "nap"), (43200, "nap")] and len(looks) < 12


@pytest.mark.parametrize(
    "keys",
    ["", "cooldown = 1e-9", "tasks = [{ repeat = true, do = [{ wait = { target = true } }] }]"],
)
def test_an_ability_that_takes_no_time_is_stopped_with_advice(keys):
    with pytest.raises(gas.GasError, match="hero acted 1,000 times in one frame; give"):
        once(solo(f"[abilities.blink]\n{keys}", ["blink"]))


def test_a_fight_in_which_too_much_happens_is_stopped(monkeypatch):
    monkeypatch.setattr("gas.limits.SIM_INSTANTS", 100)
    with pytest.raises(gas.GasError, match="at most 100 instants"):
        once(solo("[abilities.blink]\ncooldown = 0.001", ["blink"], 86400))


def test_presses_follow_combos_and_pass_over_what_cannot_start():
    content = solo(BUTTONS, ["Command.Heavy", "Command.Light"], 2.9, hero='moveset = "sword"')
    run = once(content)
    assert starts(run) == [(0, "smash"), (1, "first"), (1.5, "second"), (2.5, "first")]
    assert run.metrics["refused.hero.Command.Heavy.expired"] > 0


@pytest.mark.parametrize("line", ['press = "Command.Draw"', 'ability = "draw"'])
def test_an_input_is_released_after_its_hold(line):
    content = solo(BUTTONS, f"[{{ {line}, hold = 1.5 }}]", 2, hero='moveset = "sword"')
    assert once(content).metrics["damage.hero"] == 15


def test_a_wait_for_a_target_is_answered():
    rules = """
    [abilities.snipe]
    cooldown = 60
    tasks = [{ wait = { target = true } }, "target.Health -= 7"]
    """
    content = solo(rules, '[{ ability = "snipe", target = "owner" }]')
    assert once(content).metrics["taken.foe"] == 7


def test_hand_clocks_step():
    rules = 'clocks.turns = {}\n[abilities.rest]\ncooldown = { time = 2, clock = "turns" }'
    run = once(solo(rules, ["rest"], keys="clocks = { turns = 1.5 }"))
    assert [time for time, _ in starts(run)] == [0, 3, 6, 9]


@pytest.mark.parametrize(
    "keys, ending",
    [
        ("", ("win", "hero", 10)),
        ('defeated = "owner.Health <= 50"', ("win", "hero", 5)),
        ('wins_when = { foe = "now >= 2.5" }', ("win", "foe", 2.5)),
        ('ends_when = "foe.Health < 80"', ("draw", None, 3)),
        ('defeated = "now >= 4"', ("draw", None, 4)),
    ],
)
def test_endings(keys, ending):
    run = once(solo(MOVES, ["small"], 20, keys=keys, foe=""))
    assert (run.outcome, run.winner, run.duration) == ending


def test_a_timeout_has_no_time_to_kill():
    report = sim.simulate(solo(MOVES, ["small"], 2), "fight", runs=3)
    assert report["timeout"].mean == 1 and "time_to_kill" not in report.metrics


def test_stand_ins_see_the_whole_cast_from_the_start_and_the_fallen_leave_it():
    content = gas.loads(
        BASE,
        """
        host.foes = { params = ["actor"], returns = "actors" }

        [abilities.aura]
        passive = true
        tasks = [{ repeat = true, do = [
          { each = "foes(owner)", do = ["target.Health -= 120 / len(foes(owner))"] }, { wait = 1 },
        ] }]

        [actors.lich]
        extends = "body"
        abilities = ["aura"]

        [simulations.fight]
        host = { foes = "enemies" }
        measures = { left = "len(mob)" }
        fighters.lich = {}
        fighters.rat = { actor = "body", team = "mob", count = 2, attributes = { MaxHealth = 40 } }
        fighters.ox = { actor = "body", team = "mob", attributes = { MaxHealth = 280 } }
        """,
    )
    metrics = once(content).metrics
    assert [metrics[f"time_to_kill.{name}"] for name in ("rat_1", "rat_2", "ox")] == [0, 0, 2]
    assert metrics["left"] == 0
    assert once(content, host={"foes": lambda actor: []}).outcome == "timeout"


def test_a_python_policy_stands_in_with_its_own_memory_and_alarm():
    def policy(turn):
        if turn.world.now < 2.25:
            turn.wake_at(2.25)
        elif "cursed" not in turn.memory:
            turn.memory["cursed"] = True
            yield sim.Wish("curse", target=turn.owner)
        else:
            yield from ("big", "small")

    run = once(solo(MOVES, [], 4), policies={"hero": policy})
    assert starts(run) == [(2.25, "curse"), (2.25, "big"), (3.25, "small")]
    assert run.metrics["uptime.hero.effect.rot"] == 1.75 / 4


def test_a_policy_that_acts_by_itself_is_judged_at_once():
    run = once(
        solo(MOVES, []), policies={"hero": lambda turn: turn.enemies[0].set_base("Health", 0)}
    )
    assert (run.winner, run.duration) == ("hero", 0)


@pytest.mark.parametrize(
    "answer, message", [("punhc", "did you mean 'punch'"), (7, "names or `Wish`es, not 7")]
)
def test_a_policys_mistake_fails_its_run(answer, message):
    report = sim.simulate(brawl(), "brawl", runs=1, policies={"red": lambda turn: answer})
    assert message in report.failures[0].error


@pytest.mark.parametrize(
    "written, message",
    [
        ("fighters.rde = {}", "unknown actor 'rde'; did you mean 'red'"),
        ('fighters.red = { priorities = ["pnuch"] }', "did you mean 'punch'"),
        ('fighters.red = { priorities = "brawl.rde" }', "did you mean 'brawl.red'"),
        ('fighters.red = { target = "1" }', "a target is an actor"),
        ("fighters.red = { count = 201 }", "at most 200"),
        ('fighters.body = { priorities = ["punch"] }', "body does not have punch"),
        ("fighters = {}", "at least one fighter"),
        ('extends = "brawl"\ntime_limit = 0', "more than 0"),
        ('extends = "brawl"\nreaction = -1', "0 or more seconds"),
        ('extends = "brawl"\nhealth = "HP"', "unknown attribute 'HP'"),
        ('extends = "brawl"\nmetric = "dps.rde"', "did you mean 'dps.red'"),
        ('extends = "brawl"\nmeasures.duration = 1', "a measure's name"),
        ('extends = "brawl"\nhost.far = 1', "unknown host function 'far'"),
        ('extends = "brawl"\nwins_when.green = true', "unknown team 'green'"),
    ],
)
def test_mistakes_are_found_without_running(written, message):
    content = brawl(f"[simulations.bad]\n{written}")
    (problem, *_) = sim.check_simulations(content)
    assert message in problem.message and problem.line
    with pytest.raises(gas.ContentError):
        sim.simulate(content, "bad")
