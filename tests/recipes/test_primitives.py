"""Mechanics outside the cookbook, each resting on one primitive."""

import pytest

import gas
from gas.testing import Fight
from tests.scene import content, scene


def test_a_damage_spread_is_continuous_seeded_and_can_be_forced():
    def draws(fight):
        return [fight.evaluate("rand(0.9, 1.1)") for _ in range(50)]

    fight = Fight(content())
    spread = draws(fight)
    assert spread == draws(Fight(content())) and len(set(spread)) == 50
    assert 0.9 <= min(spread) < 0.95 and 1.05 < max(spread) < 1.1
    fight.force_dice(rolls=[1.05, "max"])
    assert [fight.evaluate("rand(0.9, 1.1)") for _ in range(2)] == [1.05, 1.1]


def test_a_secret_draw_differs_from_an_open_one_and_can_be_forced():
    fight = Fight(content())
    assert fight.evaluate("secret(secret(rand(0, 1)))") != Fight(content()).evaluate("rand(0, 1)")
    fight.force_dice(rolls=3)
    assert fight.evaluate("secret(roll('2d6'))") == 6


def test_a_bonus_for_each_kind_of_debuff_follows_the_tags():
    _, unit = scene(
        """[effects.e]
        duration = 9
        [[effects.e.modifiers]]
        attribute = "Speed"
        multiply = "product(2 for each in tags(owner, 'Debuff'))"
        """
    )
    unit.apply_effect("e")
    assert unit["Speed"] == 600
    for tag in ("Debuff.Slow", "Debuff.Slow", "Debuff.Poison", "Wet"):
        unit.tags.add(tag)
    assert unit["Speed"] == 2400


def test_a_taunt_allows_attacks_on_its_source_alone():
    world, unit = scene(
        """
        effects.taunt.duration = 1
        abilities.q.if = "all(target == each for each in sources(owner, 'taunt'))"
        """
    )
    knight, mage = world.spawn("unit"), world.spawn("unit")
    unit.apply_effect("taunt", source=knight)
    assert unit.activate("q", target=knight) and not unit.activate("q", target=mage)
    world.tick(1)
    assert unit.activate("q", target=mage)


@pytest.mark.parametrize("order, left", [(0, "bc"), ("elapsed", "ab"), ("-remaining", "ac")])
def test_a_purge_takes_the_oldest_the_newest_or_the_longest(order, left):
    world, unit = scene(
        f"""
        effects.a = {{ duration = 5, tags = ["Buff"] }}
        effects.b = {{ duration = "infinite", tags = ["Buff"] }}
        effects.c.extends = "a"
        effects.purge.on_apply = [{{ remove = "Buff", stacks = 1, order = "{order}" }}]
        """
    )
    for name in ("a", "b", "c", "purge"):
        unit.apply_effect(name)
        world.tick(1)
    assert "".join(each.name for each in unit.effects) == left


@pytest.mark.parametrize(
    "tags", ["event.tags", "tags(event.tags, 'Damage')", "['Damage.Ice']", "Damage.Ice"]
)
def test_an_echo_carries_the_tags_of_what_it_heard(tags):
    fight = Fight(
        content(
            f"""[effects.e]
            duration = 9
            triggers = [{{ after = "Harm", do = [{{ emit = "Ping", tags = "{tags}" }}] }}]"""
        )
    )
    unit = fight.spawn("unit")
    unit.apply_effect("e")
    unit.emit("Harm", params={"amount": 1}, tags=["Damage.Ice"])
    assert "Damage.Ice" in fight.events("Ping")[0].tags


@pytest.mark.parametrize(
    "task, message",
    [
        ('emit = "Ping", tags = "1 + 1"', "expected a tag"),
        ('emit = "Ping", tags = "Damage.Ise"', "did you mean 'Damage.Ice'"),
        ('apply = "lasting", stacks = 2', "has no `stacking`"),
        ('remove = "lasting", order = "elapsed"', "`order` needs `stacks`"),
    ],
)
def test_a_misused_primitive_is_a_load_error(task, message):
    with pytest.raises(gas.ContentError, match=message):
        content(f"effects.lasting.duration = 1\neffects.e.on_apply = [{{ {task} }}]")
