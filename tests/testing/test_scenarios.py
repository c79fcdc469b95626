import pytest

import gas
from gas.testing import check_scenarios, run_scenario


@pytest.fixture
def pack(rules):
    def pack(steps, more=""):
        cast = 'actors = ["mage", "ogre"]\nhost = { distance = 1 }'
        return gas.loads(rules, f"[scenarios.it]\n{cast}\nsteps = [\n{steps}\n]\n{more}")

    return pack


IGNITE = '{ activate = "ignite", target = "ogre" }, { advance = 10 },'
STUNNED = '{ add_tag = "State.Stunned", on = "ogre" },'


@pytest.mark.parametrize(
    "steps",
    [
        '"mitigate(100, 25) == 80"',
        '{ expect = "ogre.Armor == 25.4", within = 0.5 }',
        IGNITE + '{ expect_event = "Event", times = [2, 4, 6], total = { amount = 30 } }',
        IGNITE + '{ expect_event = "Event", on = "mage", count = 0 }',
        IGNITE + '{ expect_cue = "Cue.Burn", phase = "stop", times = [6] }',
        STUNNED + IGNITE + '{ expect_refusal = "burn", reasons = "blocked_by" }',
        '{ activate = "strike" }, { activate = "strike", refused = "cooldown" }',
        '{ dice = { chance = true } }, { activate = "strike", expect = "mage.Health == 100" }',
        '{ host = { distance = 7 } }, { activate = "ignite", refused = "if" }',
        '{ repeat = 2, steps = [{ apply = "burn" }] }, "stacks(mage, \'burn\') == 2"',
        '{ let = { was = "mage.Health" } }, { set = { Health = 5 } }, "was - mage.Health == 195"',
        '{ spawn = { imp = "ogre" } }, { frame = 30, expect = "imp.Armor == 25 and now == 0.5" }',
        '{ revoke = "strike" }, "not granted(mage, \'strike\')"',
    ],
)
def test_a_true_scenario_passes(pack, steps):
    [result] = run_scenario(pack(steps), "it")
    assert result, result.report()


@pytest.mark.parametrize(
    "steps, expected, actual",
    [
        ('"ogre.Armor == 30"', "30", "25"),
        ('"30 < ogre.Armor"', "more than 30", "25"),
        ('{ expect = "ogre.Armor == 26", within = 0.5 }', "26 within 0.5", "25"),
        ("\"has(ogre, 'State.Burning')\"", "true", "false"),
        ('{ expect_cue = "Cue.Burn" }', "at least 1", "0"),
        (IGNITE + '{ expect_event = "Event", times = [2, 4] }', "[2, 4]", "[2, 4, 6]"),
        ('{ activate = "strike", refused = true }', "refused", "allowed"),
    ],
)
def test_a_failure_gives_its_line_and_both_values(pack, steps, expected, actual):
    [[failure]] = [each.failures for each in run_scenario(pack(steps), "it")]
    assert (failure.line, failure.expected, failure.actual) == (5, expected, actual)


ACTIONS = """
commands."Command.Go" = {}
montages.m = { windows = [{ name = "w", grants = ["State.Burning"] }], notifies = [{ name = "n" }] }
abilities.go = { cooldown = 1, tasks = [{ play = "m" }] }
movesets.s.routes = [{ from = "idle", command = "Command.Go", to = "go" }]
actors.hero = { abilities = ["go"], moveset = "s" }
scenarios.it.actors = ["hero"]
"""
GO, OVER = '{ press = "Command.Go" }', '{ end_montage = "hero" }'


@pytest.mark.parametrize(
    "steps, passes",
    [
        ([GO, "\"action(hero) == 'go' and combo(hero) == 1\""], True),
        ([GO, '{ open_window = "w" }', "\"has(hero, 'State')\"", '{ close_window = "w" }'], True),
        ([GO, OVER, '{ notify = "n" }'], False),
        ([GO, GO], True),
        ([GO, OVER, GO], False),
        ([GO, OVER, '{ press = "Command.Go", outcome = "expired", reasons = "cooldown" }'], True),
        (['{ press = "Command.Go", outcome = "expired" }'], False),
    ],
)
def test_presses_are_judged_at_the_end_and_animation_can_be_driven(rules, steps, passes):
    listed = ", ".join([*steps, '{ advance = 5, expect = "true" }'])
    content = gas.loads(rules, f"{ACTIONS}scenarios.it.steps = [{listed}]")
    assert bool(run_scenario(content, "it")[0]) == passes


def test_a_report_explains_the_attribute_and_shows_the_trace(pack):
    [result] = run_scenario(pack(IGNITE + '"ogre.Health == 0"'), "it")
    explanation, trace = result.report().split("Trace")
    assert "is 176" in explanation
    assert "burn" in trace


def test_a_refusal_that_nothing_expects_is_a_failure(pack):
    steps = STUNNED + IGNITE + '"ogre.Health == 200"'
    assert "burn on ogre was refused" in run_scenario(pack(steps), "it")[0].report()
    assert run_scenario(pack(steps, 'allow_refusals = ["burn"]'), "it")[0]


def test_each_row_of_cases_has_its_own_result(pack):
    cases = 'cases = [{ who = "mage", armor = 0 }, { who = "ogre", armor = 0 }]'
    results = run_scenario(pack('"$who.Armor == armor"', cases), "it")
    assert [(each.title, bool(each)) for each in results] == [
        ("it[who=mage, armor=0]", True),
        ("it[who=ogre, armor=0]", False),
    ]


@pytest.mark.parametrize("mean, passes", [(140, True), (150, False)])
def test_a_mean_is_taken_over_all_runs(pack, mean, passes):
    steps = f'{{ activate = "strike" }}, {{ expect_mean = "mage.Health == {mean}", within = 5 }}'
    assert bool(run_scenario(pack(steps, "runs = 100"), "it")[0]) == passes


@pytest.mark.parametrize(
    "steps, message",
    [
        ("{ advance = 1 }", "expects nothing"),
        ('"ogre.Helth == 1"', "did you mean 'Health'"),
        ('{ activate = "strik" }', "did you mean 'strike'"),
        ('{ activate = "strike", by = "mag" }', "did you mean 'mage'"),
        ('{ activate = "strike", refused = "cooldwn" }', "did you mean 'cooldown'"),
        ('{ activate = "strike", apply = "burn" }', "one step does one thing"),
        ('{ activate = "strike", stacks = 2 }', "has no meaning here"),
        ('{ emit = "Event.Damage" }', "needs the param 'amount'"),
        ('"$who.Armor == 0"', "unknown column"),
    ],
)
def test_mistakes_are_found_without_running(pack, steps, message):
    assert message in str(check_scenarios(pack(steps))[0])


@pytest.mark.parametrize(
    "steps, message",
    [
        ('{ repeat = 0, steps = ["ogre.Armor == 25"] }', "no expectation was reached"),
        ('{ at = 2 }, { at = 1, expect = "true" }', "put steps in order"),
    ],
)
def test_a_scenario_that_cannot_run_through_fails(pack, steps, message):
    assert message in run_scenario(pack(steps), "it")[0].failures[0].message
