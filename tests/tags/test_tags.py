import pytest

import gas
from tests.scene import content, effect, readings, scene


def test_holding_a_tag_satisfies_its_parents_and_never_the_reverse():
    world, a = scene()
    a.tags.add("Status.Burn.Severe")
    assert "Status" in a.tags and "status.burn" in a.tags
    assert not a.tags.has_exact("Status.Burn") and a.tags.has_exact("Status.Burn.Severe")
    b = world.spawn("unit")
    b.tags.add("Status")
    assert "Status.Burn" not in b.tags


@pytest.mark.parametrize("on_an_actor", [True, False])
def test_any_and_all(on_an_actor):
    world, a = scene()
    a.tags.add("Elem.Fire")
    a.tags.add("Size.Big")
    tags = a.tags if on_an_actor else gas.GameplayTagContainer(world.content.tags, a.tags)
    assert tags.has_any(["Elem", "Team"])
    assert not tags.has_all(["Elem", "Team"])
    assert tags.has_all(["Elem", "Size"])
    assert not tags.has_any([])
    assert tags.has_all([])
    assert tags.matches(gas.TagQuery(all=["Elem", gas.TagQuery(none=["Team"])]))
    assert not tags.matches(gas.TagQuery(any=["Elem"], exact=True))


def test_parents_are_counted_and_are_gained_and_lost_once():
    _, a = scene()
    changes, counts = [], []
    a.on_tag("S", lambda change: changes.append("gained" if change.gained else "lost"))
    for step, tag in zip([a.tags.add] * 3 + [a.tags.remove] * 3, "AABABA", strict=True):
        step(f"S.{tag}")
        counts.append(a.tags.count("S"))
    assert counts == [1, 2, 3, 2, 1, 0]
    assert changes == ["gained", "lost"]


def test_effects_and_hand_added_tags_feed_one_count():
    world, a = scene(effect("stun", duration='"t"', more='params = ["t"]\ngrants = ["Stunned"]'))
    a.apply_effect("stun", params={"t": 4})
    world.advance_to(1)
    a.apply_effect("stun", params={"t": 6})
    world.advance_to(2)
    a.tags.add("Stunned")
    assert readings(world, lambda: a.tags.count("Stunned"), 3, 5, 8) == [3, 2, 1]


def test_removing_by_hand_leaves_the_grants_of_effects():
    _, a = scene(effect("stun", more='grants = ["Stunned"]'))
    a.apply_effect("stun")
    assert not a.tags.remove("Stunned")
    assert a.tags.count("Stunned") == 1


def test_a_redirected_name_gives_the_new_tag():
    _, a = scene(
        '[redirects]\n"Old.Hot" = "Elem.Fire"\n' + effect("e", more='grants = ["Old.Hot"]')
    )
    a.apply_effect("e")
    assert list(a.tags) == ["Elem.Fire"]


def test_a_redirect_cycle_is_a_load_error():
    with pytest.raises(gas.ContentError, match="cycle: Old -> Older -> Old"):
        content('[redirects]\nOld = "Older"\nOlder = "Old"')


def test_an_undeclared_tag_is_an_error_and_not_a_quiet_false():
    _, a = scene()
    with pytest.raises(gas.GasError, match="did you mean 'Stunned'"):
        assert "Stuned" in a.tags


RENAMED = 'tags = { "Elem.Fire" = "", "Elem.Ice" = "" }\nredirects.Hot = "Elem.Fire"\n'


def test_one_tag_matches_an_old_name_and_refuses_an_undeclared_one():
    fire = gas.loads(RENAMED).tags["elem.fire"]
    assert fire.matches("hot") and fire.matches("Elem") and not fire.parent.matches("Hot")
    with pytest.raises(gas.GasError, match="did you mean 'Elem.Fire'"):
        fire.matches("Elem.Fyre")


@pytest.mark.parametrize("written", ["Hot", "Elem.Fire"])
def test_a_table_takes_either_name_of_a_tag(written):
    resist = gas.loads(RENAMED + f'tables.resist = {{ "{written}" = 5, "*" = 1 }}').tables["resist"]
    assert [resist("Elem.Fire"), resist("hot"), resist("Elem.Ice")] == [5, 5, 1]


def test_a_table_may_not_have_both_names_of_a_tag():
    with pytest.raises(gas.ContentError, match="'Hot' is the same key as 'Elem.Fire'"):
        gas.loads(RENAMED + 'tables.resist = { "Elem.Fire" = 5, Hot = 1 }')
