"""Content past a limit is refused by name. Files and nesting are in `loading/test_strangers.py`."""

import pytest

import gas
from gas import limits
from gas.testing import check_scenarios, run_scenario


def lines(count, line):
    return "".join(line.replace("@", str(n)) + "\n" for n in range(count))


@pytest.mark.parametrize(
    "text, message",
    [
        (f'effects.e.duration = "{"-" * 101}level"', "may nest at most 100 deep"),
        ("effects.e.duration = \"roll('600d6+401d4')\"", "at most 1,000 dice"),
        (lines(2001, "attribute_sets.S.a@ = 1"), "at most 2,000 attributes"),
        ("movesets.m.capacity = 257", "from 1 to 256"),
        ("effects.e = { duration = 1, clock_rate = 1001 }", "1000"),
        ("effects.e.duration = 2e12", r"1e\+12"),
        (
            f"scenarios.s = {{ cases = [{'{}, ' * 1000}], steps = {['true'] * 500} }}",
            "`cases` may copy at most 500,000 values",
        ),
    ],
    ids=["formula", "dice", "attributes", "capacity", "rate", "seconds", "cases"],
)
def test_a_definition_past_a_limit_is_refused(text, message):
    with pytest.raises(gas.ContentError, match=message):
        gas.loads(text)


@pytest.mark.parametrize(
    "text",
    [
        "[montages.m]\nlength = 9\n"
        + lines(50, "[[montages.m.windows]]\nname = 'w@'\nframes = [1, 2]")
        + lines(20, "[abilities.a@]\ntasks = [{ play = 'm' }]"),
        lines(30, "commands.C@ = {}") + lines(30, "movesets.m@ = {}"),
        "[commands.C]\n" + lines(80, "[abilities.a@]\n[[movesets.m.routes]]\ncommand='C'\nto='a@'"),
    ],
    ids=["montage", "commands", "routes"],
)
def test_actions_cannot_multiply_a_small_pack_into_a_huge_one(text, monkeypatch):
    gas.loads(text)
    monkeypatch.setattr(limits, "PACK_NODES", 1500)
    with pytest.raises(gas.ContentError, match="at most 1,500 parts"):
        gas.loads(text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("unit", ["1,", "[],", "\n", "a "])
def test_too_many_words_are_refused_before_any_is_parsed(tmp_path, unit, encoding):
    for name in ("a.toml", "b.csv"):
        (tmp_path / name).write_text(unit * 1_100_000, encoding)
    with pytest.raises(gas.ContentError, match="1 problem.*\n.*at most 2,000,000 words"):
        gas.load(tmp_path)


def test_a_long_text_is_few_words(tmp_path):
    (tmp_path / "a.toml").write_text(f"tags.A = '{'x' * 2_100_000}'")
    assert list(gas.load(tmp_path).tags) == ["A"]


def scenario(keys):
    return gas.loads(
        f"""
        effects.beat = {{ duration = "infinite", period = 1, on_tick = ["x = 1"] }}
        actors.unit.effects = ["beat"]
        scenarios.s = {{ actors = ["unit"], {keys} }}
        """
    )


@pytest.mark.parametrize(
    "keys, message",
    [
        ('steps = [{ repeat = 1e9, steps = ["true"] }]', "at most 100 steps"),
        ('runs = 101, steps = ["true"]', "at most 100 steps"),
        ('steps = [{ advance = 1e12 }, "true"]', "at most 100 timers"),
        ('runs = 11, steps = [{ at = 10 }, "true"]', "at most 100 timers"),
    ],
)
def test_a_scenario_cannot_run_for_ever(keys, message, monkeypatch):
    monkeypatch.setattr(limits, "SCENARIO_STEPS", 100)
    monkeypatch.setattr(limits, "SCENARIO_TIMERS", 100)
    (result,) = run_scenario(scenario(keys), "s")
    assert message in str(result.failures[0])


def test_a_scenario_has_at_most_100_000_runs():
    (problem,) = check_scenarios(scenario('runs = 100_001, steps = ["true"]'))
    assert problem.message == "expected a number from 1 to 100,000"
