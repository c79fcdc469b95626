"""Tags, effects, refusals, and choosing among them."""

import pytest

import gas
from gas.explain import EffectExplanation, RefusalExplanation, TagExplanation
from tests.scene import scene

RULES = """
[effects.burn]
duration = 5
vars = { heat = 2 }
grants = ["Status.Burn.Severe"]

[effects.smoulder]
duration = "infinite"
active_while = ["Dry"]
grants = ["Status.Burn"]

[effects.stun]
duration = 2
grants = ["Stunned"]
blocked_by = ["Size.Big"]

[effects.dash]
duration = 1

[abilities.dash]
grants = ["Dashing"]
cooldown = { time = 3, tag = "Cooldown.Global" }
tasks = [{ wait = 1 }]

[abilities.bolt]
cost = { Mana = 30 }
blocked_by = ["Silenced", "Stunned"]
target_requires = ["Wet", "Dry"]
if = "source.Power > 1"

[actors.giant]
extends = "unit"
grants = ["Size.Big"]
"""


def grants(explanation):
    return [(each.kind, each.name, each.tag, each.count) for each in explanation.grants]


def test_a_tag_lists_who_grants_it_or_one_below_it():
    _, unit = scene(RULES)
    unit.tags.add("Status")
    unit.apply_effect("burn")
    unit.apply_effect("smoulder")
    assert str(unit.explain("status")).splitlines() == [
        "unit#1 has Status (2 grants)",
        "  Status              added by the game",
        "  Status.Burn.Severe  effect burn from unit#1, 5 left",
        "  Status.Burn         effect smoulder from unit#1; off: `active_while` does not hold: Dry",
    ]


def test_abilities_cooldowns_and_actors_grant_tags_too():
    world, unit = scene(RULES)
    unit.activate("dash")
    assert grants(unit.explain("Dashing")) == [("ability", "dash", "Dashing", 1)]
    assert grants(unit.explain("Cooldown")) == [("cooldown", "dash", "Cooldown.Global", 1)]
    assert grants(world.spawn("giant").explain("Size")) == [("actor", "giant", "Size.Big", 1)]
    assert str(unit.explain("Wet")) == "unit#1 does not have Wet"


def test_an_effect_lists_its_instances():
    world, unit = scene(RULES)
    unit.apply_effect("burn", level=3)
    world.tick(1)
    unit.apply_effect("burn", params={"heat": 9})
    assert str(unit.explain("burn")).splitlines() == [
        "unit#1 has 2 instances of burn",
        "  burn from unit#1, level 3, 4 left (heat = 2)",
        "  burn from unit#1, 5 left (heat = 9)",
    ]


def test_an_ability_gives_every_reason_with_what_is_behind_it():
    world, unit = scene(RULES, Mana=10, Power=1)
    foe = world.spawn("unit")
    foe.tags.add("Wet")
    unit.apply_effect("stun", source=foe)

    why = unit.explain("bolt", target=foe)

    assert why.reasons == unit.can_activate("bolt", foe).reasons
    assert {each.reason.kind: [*map(str, each.causes)] for each in why.obstacles} == {
        "cost": ["Mana of unit#1 is 10\n  base  10\n  min   0"],
        "blocked_by": ["unit#1 has Stunned\n  Stunned  effect stun from unit#2, 2 left"],
        "target_requires": ["unit#2 does not have Dry"],
        "if": ["Power of unit#1 is 1\n  base  1"],
    }


def test_an_ability_that_can_start_says_so_and_does_not_start():
    world, unit = scene(RULES)
    trace, checksum = world.trace(), world.checksum()
    assert str(unit.explain("dash")) == "unit#1 can activate dash"
    assert (len(trace), world.checksum()) == (0, checksum)


def test_a_refusal_and_its_record_are_explained_alike():
    world, _ = scene(RULES)
    giant, trace = world.spawn("giant"), world.trace()
    refusal = giant.apply_effect("stun")
    expected = [
        "stun is refused for giant#2",
        "  blocked_by: Size.Big",
        "    giant#2 has Size.Big",
        "      Size.Big  actor giant starts with it",
    ]
    assert str(giant.explain(refusal)).splitlines() == expected
    assert str(giant.explain(trace.of(gas.Refused)[0])).splitlines() == expected


@pytest.mark.parametrize(
    "subject, kind",
    [
        ("dash", RefusalExplanation),
        ("effects.dash", EffectExplanation),
        ("tags.Harm", TagExplanation),
    ],
)
def test_a_section_settles_a_shared_name(subject, kind):
    assert type(scene(RULES)[1].explain(subject)) is kind


@pytest.mark.parametrize(
    "subject, options, message",
    [
        ("Helth", {}, "did you mean 'Health'"),
        ("effects.brn", {}, "did you mean 'burn'"),
        (5, {}, "expected a name"),
        ("Health", {"params": {}}, "takes a target or params"),
        ("burn", {"tags": ["Wet"]}, "only an attribute is read for tags"),
        ("Health", {"tags": ["Wett"]}, "did you mean 'Wet'"),
        ("bolt", {"target": "ogre"}, "the target"),
    ],
)
def test_a_mistake_raises(subject, options, message):
    with pytest.raises(gas.GasError, match=message):
        scene(RULES)[1].explain(subject, **options)


def test_text_from_content_cannot_drive_a_terminal():
    _, unit = scene('[effects."red\\u001b[31m"]\nduration = 1\ngrants = ["Wet"]')
    unit.apply_effect("red\x1b[31m")
    assert "effect red\\x1b[31m from" in str(unit.explain("Wet"))
