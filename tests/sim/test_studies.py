"""Changing numbers, sweeps, comparisons and weights."""

import pytest
from pytest import approx

import gas
from gas import sim
from tests.sim.packs import brawl

EXTRA = """
curves.growth = { points = [[1, 10], [2, 30]] }
tables.prices = { sword = 5 }

[events."Event.Big.Hit"]
vars = { size = "2 * roll('3d6') + 1e1" }
"""


@pytest.mark.parametrize(
    "path, read",
    [
        ("abilities.punch.cooldown", lambda c: c.abilities["punch"].cooldown),
        ("curves.growth.points[1][1]", lambda c: c.curves["growth"](2)),
        ("curves.growth.points.1.1", lambda c: c.curves["growth"](2)),
        ("tables.prices.sword", lambda c: c.tables["prices"]("sword")),
        ("attribute_sets.Vitals.Mana.max", lambda c: gas.World(c).spawn("red")["Mana"]),
        ("actors.blue.attributes.Power", lambda c: gas.World(c).spawn("blue")["Power"]),
        ("simulations.brawl.time_limit", lambda c: c.pack.simulations["brawl"]["time_limit"]),
        (
            "simulations.brawl.fighters.red.count",
            lambda c: len(sim.simulate(c, "brawl", runs=1).teams["red"]),
        ),
    ],
)
def test_any_number_can_be_changed_and_the_original_stays(path, read):
    content = brawl(EXTRA)
    assert read(sim.with_numbers(content, {path: 7})) == 7
    assert sim.with_numbers(content, {}).pack == brawl(EXTRA).pack


def test_a_number_inside_a_formula_is_chosen_by_its_place():
    numbers = {'events."Event.Big.Hit".vars.size#1': 0.5, "events.Event.Big.Hit.vars.size#2": -4}
    changed = sim.with_numbers(brawl(EXTRA), numbers)
    assert changed.pack.events["Event.Big.Hit"].vars["size"] == "0.5 * roll('3d6') + (-4)"


def test_changing_an_inherited_number_leaves_the_parent_alone():
    content = brawl('[abilities.jab]\nextends = "punch"')
    child = sim.with_numbers(content, {"abilities.jab.cooldown": 7}).abilities
    assert (child["punch"].cooldown, child["jab"].cooldown) == (1, 7)
    parent = sim.with_numbers(content, {"abilities.punch.cooldown": 7}).abilities
    assert (parent["punch"].cooldown, parent["jab"].cooldown) == (7, 7)


@pytest.mark.parametrize(
    "path, message",
    [
        ("abilites.punch.cooldown", "did you mean 'abilities'"),
        ("abilities.pnuch.cooldown", "did you mean 'punch'"),
        ("abilities.punch.coldown", "did you mean 'cooldown'"),
        ("abilities.punch", "not a number; it has cooldown, tasks"),
        ("abilities.punch.tasks[3]", "a list of 1"),
        ("abilities.punch.tasks[0].apply", "has no number in it"),
        ("abilities.punch.cooldown.time", "with no number inside"),
        ("abilities.punch.cooldown#2", "is a number, not a formula"),
        ("actors.red.attributes.Powr", "did you mean 'Power'"),
        ("attribute_sets.Vitals.Powr", "did you mean 'Power'"),
        ("events.Event.Big.Hit.vars.sise", "did you mean 'size'"),
        ("tables.prices.swrod", "did you mean 'sword'"),
        ("effects.bruise.modifiers[0].add", "#1 for 0, #2 for 30000, #3 for 1000"),
        ("effects[", "expected a path"),
    ],
)
def test_a_path_to_no_number_is_refused(path, message):
    with pytest.raises(gas.GasError, match=message):
        sim.with_numbers(brawl(EXTRA), {path: 7})


def test_paired_seeds_see_a_change_far_smaller_than_the_spread():
    after = sim.with_numbers(brawl(), {"actors.red.attributes.Power": 10.1})
    study = sim.compare(brawl(), after, "bag", runs=20)
    gap = study.changes[0].differences["damage.red"]
    assert (gap.low, gap.high) == approx((0.3, 0.3)) and not gap.within_noise
    assert study.baseline["damage.red"].stdev > 10


def test_a_pack_does_not_differ_from_itself():
    study = sim.compare(brawl(), brawl(), "brawl", runs=20)
    assert all(gap.within_noise for gap in study.changes[0].differences.values())
    assert "within the noise" in str(study) and "higher" not in str(study)


def test_a_run_that_fails_in_one_version_makes_no_pair():
    after = sim.with_numbers(brawl(), {"effects.bruise.modifiers[0].add#3": 0})
    study = sim.compare(brawl(), after, "bag", runs=5)
    assert (study.baseline.runs, study.changes[0].report.failed) == (5, 5)
    assert study.changes[0].differences == {} and "division by zero" in str(study)


def test_a_sweep_tries_every_combination():
    numbers = {"actors.red.attributes.Power": [20, 30], "effects.bruise.modifiers[0].add#2": [0]}
    study = sim.sweep(brawl(), "bag", numbers, runs=4, jobs=2, keep_rows=True)
    assert [(each.label, each.report["damage.red"].mean) for each in study.changes] == [
        ("20, 0", 60),
        ("30, 0", 90),
    ]
    assert [row["variant"] for row in study.rows] == ["as written", "20, 0", "30, 0"] * 4


def test_an_endless_sweep_is_refused():
    with pytest.raises(gas.GasError, match="at most 200"):
        sim.sweep(brawl(), "bag", {"abilities.punch.cooldown": range(1, 10**12)})


def test_a_study_stops_once_its_differences_are_precise():
    study = sim.sweep(brawl(), "bag", {"actors.red.attributes.Power": [11]}, precision=0.01)
    assert (study.stopped, study.baseline.runs) == ("precision", 100)


def test_a_point_of_power_is_worth_one_damage_a_punch():
    weights = sim.weights(brawl(), "bag", "red", runs=10).weights
    assert {name: each.mean for name, each in weights.items()} == approx(
        {"Power": 3, "MaxHealth": 0}
    )
    assert weights["MaxHealth"].within_noise and not weights["Power"].within_noise
    lowered = sim.weights(brawl(), "bag", "red", {"Power": -2}, runs=10).weights
    assert lowered["Power"].mean == approx(3)


def test_a_weight_raises_one_side_of_a_mirror_match_before_its_health_is_filled():
    study = sim.weights(brawl(), "brawl", "blue", {"MaxHealth": 200}, runs=30, keep_rows=True)
    assert study.metric == "win.blue" and study.changes[0].report["win.blue"].mean == 1
    row = study.rows[1]
    run = sim.replay(brawl(), "brawl", row["seed"], raised={"blue": {"MaxHealth": 200}})
    assert run.metrics["health.blue"] == row["health.blue"]


@pytest.mark.parametrize(
    "fighter, steps, message",
    [
        ("rde", None, "did you mean 'red'"),
        ("red", {"Powr": 1}, "did you mean 'Power'"),
        ("red", {"Mana": 5}, "does not move the Mana of red"),
    ],
)
def test_bad_weights(fighter, steps, message):
    with pytest.raises(gas.GasError, match=message):
        sim.weights(brawl(), "bag", fighter, steps)
