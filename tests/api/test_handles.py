import math

import pytest

import gas


def test_an_effect_handle_follows_its_effect_and_then_reads_zero(world, mage, foe):
    burn = foe.apply_effect("burn", source=mage, stacks=2)
    world.tick(1)
    assert (burn.name, burn.source, burn.stacks) == ("burn", mage, 2)
    assert (burn.elapsed, burn.remaining, burn.duration) == (1, 5, 6)
    world.tick(5)
    assert burn and not burn.active
    assert (burn.stacks, burn.remaining, foe.remove_effect(burn)) == (0, 0, 0)


def test_handles_to_one_instance_are_equal(mage):
    first, second = mage.apply_effect("burn"), mage.apply_effect("burn")
    assert {first, second, *mage.effects, *mage.find_effects("Debuff")} == {first}
    assert mage.apply_effect("stun") != mage.apply_effect("stun")


def test_removal_counts_the_stacks_taken(mage):
    burn = mage.apply_effect("burn", stacks=3)
    assert mage.remove_effect(burn, stacks=1) == 1
    assert mage.remove_effect(gas.TagQuery(all=["Debuff", "State.Burning"])) == 2
    assert mage.remove_effect("burn") == 0


def test_set_level_changes_live_modifiers(mage):
    mage.apply_effect("might").set_level(3)
    assert mage["Power"] == 50


def test_an_inhibited_effect_is_still_there(mage):
    might = mage.apply_effect("might")
    mage.apply_effect("stun")
    assert (might.active, might.inhibited, mage["Power"]) == (True, True, 20)


def test_an_infinite_effect_cannot_be_retimed(mage):
    aura = mage.apply_effect("aura")
    assert aura.remaining == aura.duration == math.inf
    with pytest.raises(gas.GasError, match="infinite"):
        aura.retime(1)


def test_retiming_to_zero_ends_an_effect_at_once(mage):
    mage.apply_effect("stun").retime(0)
    assert "State.Stunned" not in mage.tags


def test_a_handle_from_an_abandoned_timeline_stays_dead(world, mage):
    mark = world.snapshot()
    effect, run = mage.apply_effect("stun"), mage.activate("channel")
    world.restore(mark)
    mage.apply_effect("stun")
    mage.activate("channel")
    before = world.checksum()
    mage.remove_effect(effect)
    effect.retime(9)
    run.release()
    run.cancel()
    assert not effect.active and not run.active
    assert world.checksum() == before


def test_a_handle_comes_back_with_its_effect(world, mage):
    stun = mage.apply_effect("stun")
    mark = world.snapshot()
    world.tick(5)
    world.restore(mark)
    assert (stun.active, stun.remaining) == (True, 2)


@pytest.mark.parametrize("method, reason", [("cancel", "cancelled"), ("end", "finished")])
def test_a_run_ends_once(method, reason, mage):
    reasons = []
    run = mage.activate("channel")
    mage.on_ability(lambda change: reasons.append(change.reason))
    getattr(run, method)()
    run.cancel()
    assert reasons == [reason] and mage.running == ()


def test_release_ends_the_wait(world, mage):
    run = mage.activate("channel")
    world.tick(1.5)
    run.release()
    assert (run.active, mage["Mana"]) == (False, 101.5)


def test_a_run_takes_several_targets_once(mage, foe):
    run = mage.activate("aim")
    assert run.give_target(foe, mage) and not run.give_target(foe)
    assert (foe["Health"], mage["Health"]) == (90, 90)


def test_cooldown_status(world, mage):
    def status():
        now = mage.cooldown("dash")
        return now.ready, now.remaining, now.charges, now.max_charges

    assert status() == (True, 0, 2, 2)
    mage.activate("dash")
    mage.activate("dash")
    world.tick(1)
    assert status() == (False, 3, 0, 2)


ARROW = """
[effects.arrow]
vars = { force = "source.Power * level", guard = "target.Vigor", dealt = "force - guard" }
modifiers = [{ attribute = "Damage", add = "dealt" }]
"""


def test_a_spec_fixes_the_source_now_and_reads_the_target_on_landing(make_world):
    world = make_world(ARROW)
    archer, foe = world.spawn("mage"), world.spawn("mage")
    arrow = archer.make_spec("arrow", level=2)
    archer.set_base("Power", 0)
    foe.set_base("Vigor", 8)
    world.despawn(archer)
    foe.apply_effect(arrow)
    assert dict(arrow.params) == {"force": 40} and foe["Health"] == 68
    foe.apply_effect(arrow, params={"guard": 39})
    assert foe["Health"] == 67


def test_a_spec_keeps_its_own_source_and_world(content, mage, foe):
    spec = mage.make_spec("hit")
    with pytest.raises(gas.GasError, match="already has its source"):
        foe.apply_effect(spec, source=foe)
    with pytest.raises(gas.GasError, match="another world"):
        gas.World(content).spawn("mage").apply_effect(spec)
