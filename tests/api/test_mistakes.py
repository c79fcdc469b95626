"""A mistaken call raises GasError and leaves the world as it was."""

import contextlib
import math

import pytest

import gas

# Each call puts `x` where a value of one kind belongs.
NAMES = [
    "world.spawn(x)",
    "world.emit(x)",
    "world.advance_clock(x)",
    "world.on_attribute(x, print)",
    "world.on_cue(x, print)",
    "world.on_lasting_cue(x, gas.LastingCue)",
    "world.content.generated_code(x)",
    "mage[x]",
    "mage.base(x)",
    "mage.set_base(x, 1)",
    "mage.value(x)",
    "mage.value('Power', [x])",
    "mage.tags.has(x)",
    "mage.tags.has_any([x])",
    "mage.tags.count(x)",
    "mage.tags.add(x)",
    "mage.tags.remove(x)",
    "mage.apply_effect(x)",
    "mage.make_spec(x)",
    "mage.remove_effect(x)",
    "mage.stacks(x)",
    "mage.find_effects(x)",
    "mage.activate(x)",
    "mage.can_activate(x)",
    "mage.cancel(x)",
    "mage.release(x)",
    "mage.give_target(x)",
    "mage.is_running(x)",
    "mage.grant_ability(x)",
    "mage.revoke_ability(x)",
    "mage.set_ability_level(x, 2)",
    "mage.cooldown(x)",
    "mage.emit(x)",
    "mage.time(x)",
    "mage.advance_clock(x)",
    "mage.on_attribute(x, print)",
    "mage.on_tag(x, print)",
    "mage.on_tag_count(x, print)",
    "mage.on_event(x, print)",
]
NUMBERS = [
    "world.tick(x)",
    "world.advance_to(x)",
    "world.advance_clock('round', x)",
    "world.spawn('mage', {'Mana': x})",
    "world.trace(x)",
    "mage.set_base('Mana', x)",
    "mage.tags.add('State.Stunned', x)",
    "mage.apply_effect('might', level=x)",
    "mage.apply_effect('burn', stacks=x)",
    "mage.make_spec('might', level=x)",
    "mage.remove_effect('burn', x)",
    "mage.grant_ability('dash', x)",
    "mage.set_ability_level('dash', x)",
    "mage.advance_clock('turn', x)",
    "mage.set_clock_rate(x)",
    "mage.effects[0].retime(x)",
    "mage.effects[0].set_level(x)",
]
ACTORS = [
    "world.despawn(x)",
    "world.emit('Event', source=x)",
    "mage.apply_effect('hit', source=x)",
    "mage.activate('fireball', target=x)",
    "mage.can_activate('fireball', target=x)",
    "mage.give_target('aim', x)",
    "mage.emit('Event', source=x)",
]
DICTS = [
    "world.spawn('mage', x)",
    "gas.World(world.content, host=x)",
    "mage.apply_effect('hit', params=x)",
    "mage.apply_effect(mage.make_spec('hit'), params=x)",
    "mage.make_spec('hit', params=x)",
    "mage.activate('fireball', params=x)",
    "mage.emit('Event.Damage', params=x)",
]


@pytest.fixture
def refused(world, mage):
    """Makes a call that must be refused, and gives the message."""
    mage.apply_effect("burn")
    mage.activate("aim")

    def call(code, x=None):
        before, trace = world.checksum(), world.trace()
        with pytest.raises(gas.GasError) as caught:
            eval(code, {"gas": gas, "world": world, "mage": mage, "x": x})
        assert (world.checksum(), list(trace)) == (before, [])
        return str(caught.value)

    return call


@pytest.mark.parametrize("code", NAMES)
def test_a_name_must_be_known_text(code, refused):
    for x in ("nonsense", "", 5, 1.5, b"burn", ["burn"], {}, object()):
        refused(code, x)


@pytest.mark.parametrize("code", NUMBERS)
def test_a_number_must_be_a_finite_number(code, refused):
    for x in (math.nan, math.inf, -math.inf, 10**400, "1", True, [1], 1j):
        refused(code, x)


@pytest.mark.parametrize("code", ACTORS)
def test_an_actor_must_be_one_of_this_world(code, refused, content, world):
    assert "another world" in refused(code, gas.World(content).spawn("mage"))
    earlier = world.snapshot()
    undone = world.spawn("mage")
    world.restore(earlier)
    assert "undone" in refused(code, undone)
    for x in (1, "mage", [], object()):
        assert "must be an actor" in refused(code, x)


@pytest.mark.parametrize("code", DICTS)
def test_a_dict_must_be_a_dict_of_known_names(code, refused):
    for x in ({"nonsense": 1}, {1: 1}, [("amount", 1)], "amount", 5):
        refused(code, x)


@pytest.mark.parametrize(
    "x", [math.nan, math.inf, "10", "State.Stunned", [1], {"a": 1}, None, object()]
)
def test_a_param_used_as_a_number_must_be_one(x, refused):
    assert "'amount' of effect 'hit'" in refused(
        "mage.apply_effect('hit', params={'amount': x})", x
    )


@pytest.mark.parametrize(
    "code, message",
    [
        ("mage['Helth']", "did you mean 'Health'?"),
        ("'State.Stuned' in mage.tags", "did you mean 'State.Stunned'?"),
        ("world.spawn('mag')", "did you mean 'mage'?"),
        ("mage.apply_effect('Burn')", "did you mean 'burn'?"),
        ("mage.remove_effect('burnn')", "did you mean 'burn'?"),
        ("mage.remove_effect('Debuf.Fire')", "did you mean 'Debuff.Fire'?"),
        ("world.content.curves['steep']", "unknown curve 'steep'"),
        ("mage.activate('firebal')", "did you mean 'fireball'?"),
        ("mage.emit('Event.Damag')", "did you mean 'Event.Damage'?"),
        ("mage.apply_effect('hit', params={'amont': 1})", "did you mean 'amount'?"),
        ("mage.apply_effect('divide')", "needs the param 'by'"),
        ("mage.advance_clock('turns')", "did you mean 'turn'?"),
        ("mage.advance_clock('round')", "call world.advance_clock"),
        ("world.advance_clock('turn')", "call actor.advance_clock"),
        ("mage.set_base('MaxHealth', 1)", "derived"),
        ("world.spawn('mage', {'Damage': 1})", "meta"),
        ("mage.tags.has_any('State')", "write ['State']"),
        ("mage.tags.matches(gas.TagQuery(any=['State', 'Stat']))", "did you mean 'State'?"),
        ("world.tick(-1)", "cannot go back"),
        ("world.advance_to(-1)", "cannot go back"),
        ("world.tick(1e13)", "seconds"),
        ("world[99]", "no actor"),
        ("world.restore(gas.World(world.content).snapshot())", "snapshot of this world"),
        ("mage.on_attribute('Health', None)", "must be callable"),
        ("mage.set_clock_rate(-1)", "from 0 to 1000"),
        ("gas.World('my_game')", "gas.load"),
        ("gas.World(world.content, seed=1.5)", "seed"),
        ("mage.apply_effect('divide', params={'by': 0})", "division by zero in"),
    ],
)
def test_the_message_says_what_to_do(code, message, refused):
    assert message in refused(code)


def test_an_unknown_field_of_an_event_is_named(mage):
    event = mage.emit("Event.Damage", params={"amount": 1})
    with pytest.raises(gas.GasError, match="did you mean 'amount'"):
        event["amont"]


def test_a_failed_call_takes_back_its_random_draws(content):
    healths = []
    for mistakes in (0, 1, 2, 3):
        mage = gas.World(content, seed=3).spawn("mage")
        for by in [0] * mistakes + [1, 1]:
            with contextlib.suppress(gas.GasError):
                mage.apply_effect("divide", params={"by": by})
        healths.append(mage["Health"])
    assert len(set(healths)) == 1 and 88 <= healths[0] <= 98


def test_a_handle_removes_only_from_its_own_actor(mage, foe):
    burn = foe.apply_effect("burn")
    with pytest.raises(gas.GasError, match="is not on"):
        mage.remove_effect(burn)
    assert burn.active


@pytest.mark.parametrize(
    "code",
    [
        "x.set_base('Mana', 1)",
        "x.tags.add('State.Stunned')",
        "x.grant_ability('dash')",
        "x.revoke_ability('dash')",
        "x.advance_clock('turn')",
        "x.set_clock_rate(2)",
    ],
)
def test_a_despawned_actor_cannot_be_edited(code, refused, world, foe):
    world.despawn(foe)
    assert "no longer in the world" in refused(code, foe)


def test_a_despawned_actor_can_be_read_and_refuses_the_rest(world, mage, foe):
    foe.apply_effect("might")
    foe.apply_effect("burn")
    world.despawn(foe)
    before = world.checksum()
    world.despawn(foe)
    assert (foe.alive, foe in world, foe["Power"]) == (False, False, 30)
    assert "State.Burning" in foe.tags and foe.effects == ()
    assert foe.apply_effect("hit").reasons == ("despawned",)
    assert foe.activate("dash").reasons == ("despawned",)
    assert foe.emit("Event.Damage", params={"amount": 1}) is None
    assert world.checksum() == before
