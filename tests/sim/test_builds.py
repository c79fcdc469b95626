"""Comparing a fighter's loadouts."""

import pytest
from click.testing import CliRunner

import gas
from gas import sim
from gas.cli import main
from tests.sim.packs import BASE

RULES = """
[abilities]
jab = { cooldown = 1, vars = { damage = "source.Power" }, tasks = ["target.Health -= damage"] }
kick = { cooldown = 4, tasks = ["target.Health -= 5"] }

[effects]
passive = { duration = "infinite" }
ring = { extends = "passive", params = ["n"], modifiers = [{ attribute = "Power", add = "n" }] }
plate = { extends = "passive", modifiers = [{ attribute = "MaxHealth", add = 200 }] }
focus = { extends = "passive", modifiers = [{ of = "jab", stat = "damage", percent = 100 }] }
relic = { extends = "passive", if = "owner.Power >= 50" }

[actors.hero]
extends = "body"
abilities = ["jab", "kick"]

[simulations.bag]
ends_when = "now >= 3.5"
metric = "damage.hero"
fighters.foe = { actor = "body", attributes = { MaxHealth = 1000 } }

[simulations.bag.fighters.hero]
priorities = ["jab"]
equipped = { ring = [{ effect = "ring", params = { n = 2 } }], chest = ["plate"] }
builds.big_ring.equipped = { ring = [{ effect = "ring", params = { n = 5 } }] }
builds.focused.equipped = { talents = ["focus"] }
builds.kicker = { priorities = ["kick"], attributes = { Power = 0 } }
"""


def test_each_build_replaces_only_what_it_names():
    study = sim.builds(gas.loads(BASE, RULES), "bag", "hero", runs=2)
    damage = {report.label: report["damage.hero"].mean for report in study.reports}
    assert damage == {"as written": 48, "big_ring": 60, "focused": 96, "kicker": 5}
    assert [each.differences["damage.hero"].mean for each in study.changes] == [12, 48, -43]


def test_a_fighter_starts_at_the_full_health_of_its_gear():
    assert sim.replay(gas.loads(BASE, RULES), "bag", 1).metrics["health.hero"] == 300


def test_the_command_ranks_builds_and_plays_one(tmp_path):
    (tmp_path / "rules.toml").write_text(BASE + RULES)

    def run(*options):
        return CliRunner().invoke(main, ["sim", str(tmp_path), "bag", *options]).output

    lines = run("--builds", "hero", "--runs", "2", "-j", "1").splitlines()
    assert [line.split()[0] for line in lines[4:8]] == ["focused", "big_ring", "as", "kicker"]
    assert lines[11].split() == ["hero", "jab", "96", "60", "48", "0"]
    assert "ability kick activated" in run("--build", "hero=kicker", "--replay", "1")
    assert "did you mean 'kicker'" in run("--build", "hero=kikcer")
    assert "'foe' has no builds" in run("--builds", "foe")


def test_gear_that_is_refused_fails_the_run_with_the_reason():
    content = gas.loads(BASE, RULES + 'builds.weak.equipped = { neck = ["relic"] }')
    failure = sim.builds(content, "bag", "hero", runs=1).changes[-1].report.failures[0]
    assert "hero cannot equip neck: relic refused" in failure.error


@pytest.mark.parametrize(
    "build, message",
    [
        ('equipped = { ring = ["rnig"] }', "did you mean 'ring'"),
        ('equipped = { ring = ["ring"] }', "needs the param 'n'"),
        ("attributes = { Powr = 1 }", "did you mean 'Power'"),
        ('priorities = ["kikc"]', "did you mean 'kick'"),
    ],
)
def test_a_mistake_in_a_build_is_found_without_running(build, message):
    (problem,) = sim.check_simulations(gas.loads(BASE, RULES + f"builds.bad = {{ {build} }}"))
    assert message in problem.message and "bad" in problem.path
