"""What Unreal's gameplay tags can do."""

import pytest

import gas
from gas import GameplayTagContainer, TagQuery
from tests.scene import content, scene


def held(*tags):
    return GameplayTagContainer(content().tags, tags)


def test_a_tag_matches_its_parents_and_never_its_children():
    burning = held("status.BURN")
    assert list(burning) == ["Status.Burn"]
    assert burning.has("Status") and not burning.has("Status.Burn.Severe")
    assert burning.has_exact("Status.Burn") and not burning.has_exact("Status")


def test_any_and_all_take_lists_which_may_be_empty():
    tags = held("S.A", "Wet")
    assert tags.has_any(["S", "Dry"]) and not tags.has_any(["S", "Dry"], exact=True)
    assert tags.has_all(["S", "Wet"]) and not tags.has_all(["S", "Dry"])
    assert (tags.has_any([]), tags.has_all([]), held().has_all(["Wet"])) == (False, True, False)


def test_a_tag_must_be_declared():
    with pytest.raises(gas.GasError, match="unknown tag"):
        held().has("Undeclared")


@pytest.mark.parametrize(
    "query, matches",
    [
        (TagQuery(all=("S", TagQuery(any=("Wet", "Dry"))), none=("Stunned",)), True),
        (TagQuery(none=(TagQuery(all=("S.A", "Wet")),)), False),
        (TagQuery(all=("S",), exact=True), False),
        (TagQuery(any=()), False),
        (TagQuery(all=(), none=()), True),
    ],
)
def test_queries_nest(query, matches):
    assert held("S.A", "Wet").matches(query) == matches


def test_effects_abilities_and_loose_tags_feed_one_count():
    world, unit = scene(
        """
        effects.e = { duration = 1, grants = ["S.A"], stacking = { limit = 3 } }
        abilities.q = { grants = ["S.A"], tasks = [{ wait = 2 }] }
        """
    )
    unit.apply_effect("e", stacks=3)
    unit.activate("q")
    unit.tags.add("S.B")
    assert not unit.tags.remove("S")
    assert (unit.tags.count("S.A"), unit.tags.count("S")) == (2, 3)
    world.tick(1)
    assert "S.A" in unit.tags


def test_listeners_hear_presence_or_counts_with_parents_up_to_date():
    _, unit = scene()
    presence, counts, parents = [], [], []
    unit.on_tag("S", lambda change: presence.append(change.new))
    unit.on_tag_count("S", lambda change: counts.append(change.new))
    unit.on_tag("S.A", lambda change: parents.append(unit.tags.count("S")))
    for change in (unit.tags.add, unit.tags.remove):
        change("S.A")
        change("S.B")
    assert (presence, counts, parents) == ([1, 0], [1, 2, 1, 0], [1, 1])


def test_a_chain_of_redirects_leads_old_names_to_the_new_one():
    _, unit = scene(
        """
        redirects = { Damp = "Moist", Moist = "Wet" }
        effects.e = { duration = 1, grants = ["Damp"] }
        """
    )
    unit.apply_effect("e")
    assert list(unit.tags) == ["Wet"]


def test_a_tag_is_reported_before_its_parents():
    _, unit = scene()
    heard = []
    for tag in ("Status", "Status.Burn.Severe", "Status.Burn"):
        unit.on_tag(tag, lambda change: heard.append(change.tag))
    unit.tags.add("Status.Burn.Severe")
    assert heard == ["Status.Burn.Severe", "Status.Burn", "Status"]
