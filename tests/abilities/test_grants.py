"""Kept and suppressed grants, learned levels, and activating by tag."""

import pytest

import gas
from tests.scene import content, scene

RULES = """
[abilities.fireball]
tags = ["Damage.Fire"]
cooldown = 5
tasks = ["owner.X = level"]

[abilities.frost]
tags = ["Damage.Ice"]
params = ["power"]
cost = { Mana = 60 }
tasks = ["owner.Gold += power"]

[abilities.flare]
tags = ["Damage.Fire"]
cooldown = 5

[effects.lesson]
duration = "infinite"
active_while = { none = ["Silenced"] }
abilities = [{ ability = "fireball", on_revoke = "keep" }]

[effects.wand]
duration = "infinite"
active_while = { none = ["Silenced"] }
abilities = ["fireball"]

[effects.amulet]
duration = "infinite"
modifiers = [{ of = "Damage.Fire", stat = "level", add = 2 }]

[effects.book]
params = ["ranks"]
on_apply = [{ learn = "fireball", by = "ranks" }, "target.Gold = base_level(target, 'fireball')"]

[effects.respec]
on_apply = [{ learn = "fireball", to = 0 }]
"""


def hero(more=""):
    world = gas.World(content(RULES + more))
    return world, world.spawn("unit")


def test_a_kept_grant_is_made_once_however_often_its_effect_resumes_or_returns(carry):
    world, unit = hero()
    for _ in range(2):
        unit.apply_effect("lesson")
        for _ in range(3):
            unit.tags.add("Silenced")
            assert unit.abilities == {"fireball": 1}
            world, unit = carry(world, unit)
            unit.tags.remove("Silenced")
        unit.remove_effect("lesson")
    assert [unit.revoke_ability("fireball") for _ in range(2)] == [True, False]
    assert unit.abilities == {}


def test_revoking_takes_the_newest_grant():
    _, unit = hero()
    for level in (1, 2, 1):
        unit.grant_ability("fireball", level)
    unit.apply_effect("wand")
    levels = [unit.revoke_ability("fireball") and unit.abilities["fireball"] for _ in range(4)]
    assert levels == [2, 1, 1, False]


def test_a_kept_grant_is_newer_than_those_before_it():
    _, unit = hero()
    unit.grant_ability("fireball", 1)
    unit.remove_effect(unit.apply_effect("lesson", level=3))
    assert unit.revoke_ability("fireball") and unit.abilities == {"fireball": 1}


def test_an_ability_of_an_inhibited_effect_is_suppressed_rather_than_missing(carry):
    world, unit = hero()
    unit.apply_effect("wand")
    unit.tags.add("Silenced")
    world, unit = carry(world, unit)

    (reason,) = unit.activate("fireball").reasons
    assert (reason, reason.ability, reason.effect) == ("suppressed", "fireball", "wand")
    assert unit.can_activate("Damage.Fire").reasons == ("suppressed",)
    assert unit.ability("fireball").suppressed and unit.suppressed_abilities == ("fireball",)
    assert unit.can_activate("flare").reasons == ("not_granted",)

    unit.grant_ability("fireball")
    assert not unit.ability("fireball").suppressed and unit.suppressed_abilities == ()


def test_learned_levels_stay_apart_from_bonus_levels(carry):
    world, unit = hero()

    def levels():
        status = unit.ability("fireball")
        return status.level, status.base_level

    unit.apply_effect("book", params={"ranks": 3})
    unit.apply_effect("amulet")
    assert levels() == (5, 3)
    world, unit = carry(world, unit)
    unit.apply_effect("book", params={"ranks": 1})
    assert levels() == (6, 4) and unit["Gold"] == 4
    assert unit.activate("fireball").level == unit["X"] == 6
    unit.remove_effect("amulet")
    assert levels() == (4, 4)

    unit.apply_effect("wand", level=9)
    assert levels() == (9, 4)
    unit.apply_effect("respec")
    assert levels() == (9, 0)
    unit.remove_effect("wand")
    assert unit.abilities == {}


def test_a_tag_activates_the_first_granted_ability_that_can_start(carry):
    world, unit = hero()
    for name in ("frost", "flare", "fireball", "flare"):
        unit.grant_ability(name)
    snapshot = world.snapshot()
    unit.revoke_ability("frost")
    world.restore(snapshot)
    world, unit = carry(world, unit)

    assert list(unit.abilities) == ["frost", "flare", "fireball"]
    assert unit.can_activate("Damage").name == "flare"  # Without `power`, frost is passed over.
    tries = [unit.activate("Damage", params={"power": 7}) for _ in range(4)]
    assert [each.name for each in tries] == ["frost", "flare", "fireball", "frost"]
    assert (tries[-1].reasons, unit["Gold"]) == (("cost",), 7)


@pytest.mark.parametrize("written", ["Damage.Fire", "'Damage.Fire' if level else 'frost'"])
def test_a_task_activates_by_tag(written):
    _, unit = hero(f'[effects.urge]\non_apply = [{{ activate = "{written}", into = "ok" }}]')
    for name in ("flare", "fireball"):
        unit.grant_ability(name)
    unit.apply_effect("urge")
    assert [unit.cooldown(name).ready for name in ("flare", "fireball")] == [False, True]


def test_a_tag_that_matches_nothing():
    _, unit = hero()
    assert unit.activate("Damage.Fire").reasons == ("not_granted",)
    with pytest.raises(gas.GasError, match="no ability has the tag 'Wet'"):
        unit.activate("Wet")


@pytest.mark.parametrize(
    "task, message",
    [
        ('activate = "Wet"', "no ability has the tag"),
        ('activate = "Damage", params = { powr = 1 }', "'power'"),
        ('activate = "Damage.Ice"', "needs the param 'power'"),
        ('learn = "firebal"', "'fireball'"),
        ('learn = "fireball", by = 1, to = 2', "only one"),
        ("""learn = "fireball", to = "base_level(target, 'wand')" """, "unknown ability"),
    ],
)
def test_a_mistaken_task_is_a_load_error(task, message):
    with pytest.raises(gas.ContentError, match=message):
        hero(f"[effects.bad]\non_apply = [{{ {task} }}]")


def test_a_passive_whose_tasks_fail_once_starts_again():
    answers = iter([None, 1, 1])
    rules = """
    [host.luck]
    returns = "number"
    [abilities.regen]
    passive = true
    tasks = [{ repeat = true, do = [{ wait = 1 }, "owner.X += luck()"] }]
    """
    world = gas.World(content(rules), host={"luck": lambda: next(answers)})
    unit = world.spawn("unit")
    unit.grant_ability("regen")
    with pytest.raises(gas.GasError):
        world.tick(3)
    assert unit["X"] == 2


def test_an_effect_grants_an_ability_at_a_formula_of_its_level(carry):
    world, unit = hero(
        """
        [effects.staff]
        duration = "infinite"
        abilities = [{ ability = "fireball", level = "level + 1" }]
        """
    )
    unit.grant_ability("fireball", 1)
    unit.apply_effect("staff", level=2)
    world, unit = carry(world, unit)
    assert unit.abilities == {"fireball": 3}
    unit.effects[0].set_level(5)
    assert (unit.ability("fireball").level, unit.ability("fireball").base_level) == (6, 1)
    unit.remove_effect("staff")
    assert unit.abilities == {"fireball": 1}


def test_a_despawned_actor_keeps_its_base_level_apart_from_its_gear():
    world, unit = hero()
    unit.grant_ability("fireball", 2)
    unit.apply_effect("wand", level=9)
    world.despawn(unit)
    assert world.evaluate("base_level(target, 'fireball')", target=unit) == 2


@pytest.mark.parametrize("test, kinds", [("== 1", ["applied"]), ("== 0", ["applied", "inhibited"])])
def test_an_effect_that_grants_an_ability_reads_its_true_base_level_as_it_starts(test, kinds):
    world, unit = scene(
        f"""
        [abilities.zap]
        [effects.wand]
        duration = 9
        abilities = ["zap"]
        active_while = "base_level(owner, 'zap') {test}"
        """
    )
    heard = []
    unit.on_effect(lambda change: heard.append(change.kind))
    assert (unit.apply_effect("wand").inhibited, heard) == (test == "== 0", kinds)
