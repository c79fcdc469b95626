import struct

import pytest

import gas
from gas.engine.core.dice import first_state
from tests.net.table import SEED, Table, cue_log


def number(value):
    return struct.pack(">d", value)


@pytest.fixture
def secrets():
    """Ann has one of every kind of secret, and has used them on Bob. Cat joins late."""
    table = Table(share_rolls=True)
    ann, bob = table.pair()
    for name, value in {"Mana": 7001.25, "Cunning": 7002.25, "Luck": 7003.25}.items():
        ann.real.set_base(name, value)
    bob.real.set_base("Mana", 7004.25)
    for effect in ("deathmark", "hidden_curse", "private_focus", "hex"):
        ann.real.apply_effect(effect)
    table.run(0.3)
    ann.client.activate(ann.me, "scheme", ann.sees(bob))
    for ability in ("aim", "gamble", "pray"):
        ann.client.activate(ann.me, ability)
    table.run(0.5)
    cat = table.sit("cat")
    table.run(0.5)
    return ann, bob, cat


def test_the_bytes_sent_hold_no_hidden_value(secrets):
    ann, bob, cat = secrets
    streams = (first_state(SEED, ann.real.id), ann.real._random)
    for_ann = [number(7001.25), number(7002.25), b"private_focus", b"State.Aiming", b"Cue.Whisper"]
    for_ann += [struct.pack(">Q", stream) for stream in streams]
    for_bob = [number(7004.25), struct.pack(">Q", first_state(SEED, bob.real.id))]
    for_nobody = [number(7003.25), number(2 * 7003.25), number(424242.5), SEED.encode()]
    for_nobody += [b"Luck", b"hidden_curse", b"deathmark", b"Marked"]
    for seat, own in ((ann, for_ann), (bob, for_bob), (cat, [])):
        sent = b"".join(seat.received)
        assert [each for each in for_ann + for_bob + for_nobody if each in sent] == own


def test_each_client_sees_what_it_may(secrets):
    ann, bob, cat = secrets
    assert [effect.name for effect in ann.me.effects] == ["private_focus", "hex"]
    assert list(ann.me.tags) == ["State.Aiming"] and ann.me.tags.count("State") == 1
    assert (ann.me["Mana"], ann.me["Luck"]) == (7001.25, 1)
    assert ann.me.effects[1].vars == {"guile": 7002.25, "fate": 0, "twice": 0, "plain": 7}
    for other in (bob.sees(ann), cat.sees(ann)):
        assert [effect.name for effect in other.effects] == ["hex"]
        assert "State" not in other.tags and other["Mana"] == 100
        assert [run.name for run in other.running] == ["vigilance", "scheme"]
    assert bob.me.effects[0].vars == {"guile": 0, "fate": 0, "twice": 0, "plain": 7}


def test_a_reason_does_not_name_what_is_hidden():
    table = Table()
    ann, _ = table.pair()
    ann.real.apply_effect("deathmark")
    request = ann.client.activate(ann.me, "pray")
    table.run(0.5)
    assert [str(reason) for reason in request.reasons] == ["blocked_by"]


@pytest.mark.parametrize("test", ["owner.Luck>1", "len(actors('Marked'))>0", "has(owner,'Marked')"])
def test_nor_does_it_quote_a_formula_that_does(test):
    rules = f"""
    tags.Marked = ""
    visibility.Marked = "server"
    attribute_sets.Stats.Luck = {{ initial = 0, visible_to = "server" }}
    abilities.pray.if = "{test}"
    actors.mage = {{ attribute_sets = ["Stats"], abilities = ["pray"] }}
    """
    table = Table(gas.loads(rules))
    ann, _ = table.pair()
    request = ann.client.activate(ann.me, "pray")
    table.run(0.5)
    assert [str(reason) for reason in request.reasons] == ["if"]


def test_a_hidden_change_sends_no_update():
    table = Table()
    ann, bob = table.pair()
    before = len(bob.received)
    for _ in range(10):
        ann.real.apply_effect("hidden_curse")
        ann.real.set_base("Mana", ann.real["Mana"] - 1)
        table.run(0.05)
    assert not any(b"actors" in data for data in bob.received[before:])


def test_a_cue_goes_to_those_who_may_see_its_tag():
    table = Table()
    ann, bob = table.pair()
    logs = cue_log(ann.world), cue_log(bob.world)
    ann.real.activate("scheme")
    table.run(0.5)
    assert logs == ([("burst", "Cue.Whisper")], [])


def test_secrets_follow_the_owner():
    table = Table()
    ann, bob = table.pair()
    pet = table.world.spawn("mage", {"Mana": 42})
    for owner, mana in (("ann", (42, 100)), ("bob", (100, 42)), (None, (100, 100))):
        table.server.assign(pet, owner)
        table.run(0.3)
        assert (ann.world[pet.id]["Mana"], bob.world[pet.id]["Mana"]) == mana
        assert [len(ann.client.actors), len(bob.client.actors)] == [1 + (m == 42) for m in mana]


@pytest.mark.parametrize(
    "ability, options, foreseen",
    [
        ("gamble", {}, False),
        ("gamble", {"share_rolls": True}, True),
        ("open_chest", {"share_rolls": True}, False),
        ("gamble", {"share_rolls": True, "seed": 7}, False),
    ],
)
def test_which_rolls_a_client_can_foresee(ability, options, foreseen):
    table = Table(**options)
    ann, _ = table.pair()
    ann.client.activate(ann.me, ability)
    predicted = ann.me["Loot"]
    table.run(0.5)
    assert ann.me["Loot"] == ann.real["Loot"]
    assert (predicted == ann.real["Loot"]) is foreseen


FLOWS = """
[events."Event.Told"]
params = ["news"]
[events."Event.Hit"]
params = ["amount"]
[formulas.peek]
params = ["who"]
value = "who.Secret + 0"
[attribute_sets.Set]
Secret = { initial = 1, visible_to = "server" }
Damage = { meta = "Event.Hit" }
[effects.keep]
duration = 9
params = ["kept"]
[effects.listen]
duration = 9
vars = { heard = 0 }
triggers = [{ after = ["Event.Hit"], do = ["heard = event.amount"] }]
[abilities.echo]
activated_by = ["Event.Told"]
tasks = [{ wait = 9 }]
[actors.mage]
attribute_sets = ["Set"]
abilities = ["flow", "echo"]
effects = ["listen"]
[abilities.flow]
"""


@pytest.mark.parametrize(
    "tasks",
    [
        '"held = owner.Secret"',
        '"held = peek(owner)"',
        '{ apply = "keep", params = { kept = "owner.Secret" } }',
        '{ emit = "Event.Told", params = { news = "owner.Secret" } }',
        '"owner.Damage += owner.Secret"',
        '{ each = "[owner.Secret]", as = "item", do = [{ wait = 9 }] }',
        '{ repeat = "owner.Secret", do = [{ wait = 9 }] }',
    ],
)
def test_a_hidden_value_stays_hidden_wherever_formulas_keep_it(tasks):
    table = Table(gas.loads(f"{FLOWS}tasks = [{tasks}, {{ wait = 9 }}]"))
    ann = table.sit("ann")
    table.run(0.1)
    ann.real.set_base("Secret", 7003)
    assert ann.real.activate("flow")
    assert "700" in str(
        gas.state.Encoder().actor(ann.real) | {"bases": 0, "values": 0, "random": 0}
    )
    table.run(0.2)
    assert ann.me.is_running("flow")
    assert not any(number(each) in b"".join(ann.received) for each in (7002, 7003))
