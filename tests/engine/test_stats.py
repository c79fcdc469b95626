"""Modifiers of abilities and effects."""

import pytest

import gas
from tests.scene import content, readings, scene

SKILLS = """
[tags]
"Skill.Fire" = ""
"Skill.Move" = ""

[abilities.fireball]
tags = ["Skill.Fire"]
vars = { damage = "20 + 10 * level + source.Power", crit = "2 * damage", school = "'Elem.Fire'" }
cost = { Mana = 30 }
cooldown = 10
tasks = ["owner.X = damage", "owner.Gold = crit", { apply = "burn" }]

[abilities.volley]
vars = { projectiles = 1, duration = 3 }
cost = { Mana = 25 }
tasks = [{ repeat = "projectiles", do = ["owner.X += 1"] }, "owner.Gold = duration"]

[abilities.dash]
tags = ["Skill.Move"]
cooldown = [4, { time = 1, tag = "Cooldown.Global" }]

[effects.burn]
tags = ["Skill.Fire"]
duration = 6
period = 2
on_tick = ["owner.Armor += level"]

[effects.bleed]
duration = 9
vars = { size = 2 }
stacking = { limit = 3 }
modifiers = [{ attribute = "Dexterity", add = "size" }]
"""


def talent(name, of, stat, amount, more=""):
    modifier = f'{{ of = {of if of[0] in "[{" else repr(of)}, stat = "{stat}", {amount} }}'
    return f'[effects.{name}]\nduration = "infinite"\nmodifiers = [{modifier}]\n{more}\n'


def hero_with(*talents, rules="", **attributes):
    """A unit with an effect for each talent, given as (of, stat, amount)."""
    written = "".join(talent(f"t{index}", *each) for index, each in enumerate(talents))
    world, hero = scene(SKILLS + rules + written, Power=0, **attributes)
    return world, hero, [hero.apply_effect(f"t{index}") for index in range(len(talents))]


def stat(world, name, number):
    return world.evaluate(f"stat(source, '{name}', '{number}')", source=world[1])


@pytest.mark.parametrize(
    "amounts, cost",
    [
        (["add = -10, percent = 50, add_final = 1"], 31),
        (["override = 5, priority = 1", "override = 7", "add = 100"], 5),
    ],
)
def test_a_cost_takes_several_channels_or_an_override(amounts, cost):
    world, hero, _ = hero_with(*(("Skill.Fire", "cost.Mana", each) for each in amounts))
    assert stat(world, "fireball", "cost.Mana") == pytest.approx(cost)
    hero.activate("fireball")
    assert hero["Mana"] == pytest.approx(100 - cost)


def test_level_comes_before_vars_and_a_var_before_those_that_read_it():
    world, hero, _ = hero_with(("fireball", "level", "add = 1"), ("fireball", "damage", "add = 5"))
    assert (stat(world, "fireball", "damage"), stat(world, "fireball", "crit")) == (45, 90)
    hero.activate("fireball")
    assert (hero["X"], hero["Gold"]) == (45, 90)


def test_nothing_counts_twice():
    world, hero, _ = hero_with(
        ("Skill.Fire", "level", "add = 2"), ("fireball", "damage", "add = 5")
    )
    foe = world.spawn("unit")
    hero.activate("fireball", target=foe, params={"damage": 1})
    world.tick(2)
    assert (hero["X"], foe["Armor"]) == (1, 3)
    assert foe.apply_effect("burn", source=hero).level == 3


def test_a_period_can_be_shortened_but_never_to_nothing():
    world, hero, _ = hero_with(("burn", "period", "percent = -50"))
    hero.apply_effect("burn")
    world.tick(6)
    assert hero["Armor"] == 6
    hero.apply_effect("t0")
    assert stat(world, "burn", "period") == 1 / 60


def test_stacks_and_inhibition_work_as_for_attributes():
    keys = 'stacking = { limit = 5 }\nactive_while = { none = ["Silenced"] }'
    world, hero, _ = hero_with(("volley", "projectiles", "add = 1", keys))
    hero.apply_effect("t0", stacks=2)
    assert stat(world, "volley", "projectiles") == 4
    hero.tags.add("Silenced")
    assert stat(world, "volley", "projectiles") == 1


def test_counts_can_be_raised_and_round_down():
    world, hero, _ = hero_with(
        ("bleed", "stack_limit", "add = 2.9"), ("dash", "charges", "add = 1")
    )
    assert hero.apply_effect("bleed", stacks=9).stacks == stat(world, "bleed", "stack_limit") == 5
    assert readings(world, lambda: bool(hero.activate("dash")), 0, 1, 2) == [True, True, False]


@pytest.mark.parametrize("of, own, shared", [("Skill.Move", 2, 1), ("Cooldown.Global", 4, 0.5)])
def test_a_shared_cooldown_changes_only_when_its_tag_is_named(of, own, shared):
    world, hero, _ = hero_with((of, "cooldown", "percent = -50"))
    hero.activate("dash")
    assert hero.cooldown("dash").remaining == own
    held = readings(world, lambda: "Cooldown.Global" in hero.tags, shared - 0.01, shared)
    assert held == [True, False]


def test_a_var_named_like_a_built_in_stat_is_written_in_full():
    world, hero, _ = hero_with(("volley", "vars.duration", "add = 1"))
    hero.activate("volley")
    assert hero["Gold"] == stat(world, "volley", "vars.duration") == 4


def test_a_list_or_a_query_picks_each_definition_once():
    world, hero, _ = hero_with(
        ('["fireball", "Skill", "volley"]', "cost.Mana", "add = -5"),
        ('{ none = ["Skill.Fire"] }', "cost.Mana", "add = -1"),
    )
    assert [stat(world, name, "cost.Mana") for name in ("fireball", "volley")] == [25, 19]


def test_a_spec_fixes_its_modified_vars_once():
    world, hero, _ = hero_with(("bleed", "size", "add = 1"))
    hero.apply_effect(hero.make_spec("bleed"))
    assert hero["Dexterity"] == 13


def test_live_formulas_follow_a_stat():
    rules = """
    [attribute_sets.Feared]
    Threat = "stat(owner, 'volley', 'projectiles')"
    [effects.echo]
    duration = "infinite"
    modifiers = [{ attribute = "X", add = "stat(owner, 'fireball', 'damage')" }]
    """
    world, hero, (gem, bow) = hero_with(
        ("fireball", "damage", 'add = "owner.Strength"'),
        ("volley", "projectiles", "add = 2"),
        rules=rules,
    )
    hero.add_attribute_set("Feared")
    hero.apply_effect("echo")
    seen = [hero["X"]]
    for change in (
        lambda: hero.set_base("Power", 1),
        lambda: hero.set_base("Strength", 20),
        lambda: hero.set_ability_level("fireball", 2),
        lambda: hero.remove_effect(gem),
    ):
        change()
        seen.append(hero["X"])
    assert seen == [40, 41, 51, 61, 41]
    assert hero["Threat"] == 3
    hero.remove_effect(bow)
    assert hero["Threat"] == 1


def test_a_stat_can_be_read_at_a_level():
    world, hero, _ = hero_with(("fireball", "level", "add = 1"))
    assert world.evaluate("stat(source, 'fireball', 'damage', 5)", source=hero) == 70


def test_modifiers_hold_across_snapshots_and_saves():
    world, hero, (cheap,) = hero_with(("fireball", "cost.Mana", "percent = -20"))
    before, data = world.snapshot(), world.to_data()
    hero.remove_effect(cheap)
    assert stat(world, "fireball", "cost.Mana") == 30
    world.restore(before)
    loaded = gas.World.from_data(data, world.content)
    assert stat(world, "fireball", "cost.Mana") == stat(loaded, "fireball", "cost.Mana") == 24


def test_explain_lists_each_numbers_base_and_modifiers():
    rules = talent("pyromancer", "Skill.Fire", "cost.Mana", "percent = -20")
    low = ("fireball", "damage", 'add = 9, if = "owner.Health < 10"')
    world, hero, _ = hero_with(("fireball", "level", "add = 1"), low, rules=rules)
    hero.equip("talents", ["pyromancer"])
    why = hero.explain("fireball")
    assert [(each.stat, each.base, each.value) for each in why.stats] == [
        *(("level", 1, 2), ("damage", 40, 40), ("crit", 80, 80), ("cost.Mana", 30, 24)),
        *(("cooldown", 10, 10), ("charges", 1, 1)),
    ]
    modifiers = [modifier for each in why.stats for modifier in each.modifiers]
    assert [(each.effect, each.slot, each.amount, bool(each.off)) for each in modifiers] == [
        ("t0", None, 1, False),
        ("t1", None, None, True),
        ("pyromancer", "talents", -20, False),
    ]
    assert "cost.Mana is 24" in str(why) and "talents" in str(why)


def test_explain_lists_the_numbers_with_which_an_effect_would_be_applied():
    world, hero, _ = hero_with(
        ("burn", "duration", "add = 2"), ("burn", "duration", "override = 1")
    )
    duration = hero.explain("burn").stats[1]
    assert (duration.stat, duration.base, duration.value) == ("duration", 6, 1)
    assert [each.off for each in duration.modifiers] == ["overridden by t1", None]
    assert "duration is 1" in str(hero.explain("burn"))


def test_a_definition_that_no_modifier_matches_is_compiled_as_without_them():
    def source(rules):
        return content(SKILLS + rules).generated_code("abilities.volley")

    assert source(talent("t", "Skill.Fire", "cost.Mana", "add = 1")) == source("")


@pytest.mark.parametrize(
    "modifier, message",
    [
        ('of = "fireball", stat = "damge", add = 1', "did you mean 'damage'"),
        ('of = "firebal", stat = "damage", add = 1', "did you mean 'fireball'"),
        ('of = "Skill", stat = "cost.Mna", add = 1', "did you mean 'cost.Mana'"),
        ('of = "Wet", stat = "level", add = 1', "no ability, effect or cooldown matches Wet"),
        ('of = "fireball", stat = "school", add = 1', "'school' of fireball is not a number"),
        ('of = "volley", stat = "duration", add = 1', "vars.duration"),
        ('of = "volley", stat = "cooldown", add = 1', "has no cooldown of its own"),
        ('of = "fireball", add = 1', "needs an `attribute`, or both `of` and `stat`"),
        ('of = "fireball", stat = "damage", ad = 1', "did you mean 'add'"),
        ('of = "fireball", stat = "damage"', "needs an amount"),
        ("of = 'fireball', stat = 'damage', add = \"stat(owner, 'fireball', 'crit')\"", "cycle"),
        ('of = 3, stat = "damage", add = 1', "expected a name, a tag"),
        ('of = "fireball", stat = "damage", add = 1, for = ["Wet"]', "put these tags in `of`"),
        ("attribute = 'X', add = \"stat(owner, 'burn', 'size')\"", "burn has level, duration"),
        ("attribute = 'X', add = \"stat(owner, 'brn', 'level')\"", "did you mean 'burn'"),
    ],
)
def test_a_modifier_that_can_match_nothing_is_a_load_error(modifier, message):
    with pytest.raises(gas.ContentError, match=message) as caught:
        content(SKILLS + f"[effects.t]\nduration = 1\nmodifiers = [{{ {modifier} }}]")
    assert len(caught.value.problems) == 1


@pytest.mark.parametrize(
    "rules, message",
    [
        (
            '[effects.t]\nmodifiers = [{ of = "burn", stat = "level", add = 1 }]',
            "with a `duration`",
        ),
        ("[effects.t]\nvars = { a = \"stat(owner, 't', 'a')\" }", "stats read one another"),
        (
            "[effects.t]\nparams = ['p']\nvars = { a = 'p' }\n"
            "[effects.u]\nduration = \"stat(owner, 't', 'a')\"",
            "depends on the param 'p'",
        ),
    ],
)
def test_other_mistakes_with_stats_are_load_errors(rules, message):
    with pytest.raises(gas.ContentError, match=message):
        content(SKILLS + rules)


def test_with_an_attribute_of_and_stat_are_channels():
    _, unit = scene(
        """
        [attribute_sets.Archer.Aim]
        channels = { of = "sum", stat = "sum" }
        combine = "base + of * stat"
        [effects.focus]
        duration = 1
        modifiers = [{ attribute = "Aim", of = 2, stat = "owner.Power" }]
        """
    )
    unit.add_attribute_set("Archer")
    unit.apply_effect("focus")
    assert unit["Aim"] == 10
