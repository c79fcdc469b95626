"""What stays hidden, and what a client leaves to the server, as the rules run."""

import pytest

import gas
from gas.net.secrets.taint import exposures
from tests.net.table import FRAME, Table

BASE = """
tags = { "Cue.Zap" = "", "State.Stunned" = "", "State.Cursed" = "" }
visibility = { "State.Cursed" = "server" }

[attribute_sets.Vitals]
MaxHealth = 100
Health = { initial = 100, min = 0, max = "MaxHealth" }
Guile = { initial = 1, visible_to = "owner" }
Fate = { initial = 1, visible_to = "server" }

[actors.mage]
attribute_sets = ["Vitals"]
abilities = ["act"]
"""


def pair(rules, latency=0.15):
    table = Table(gas.loads(BASE + rules))
    return table, *table.pair(latency)


def cues_of(seat):
    heard = []
    seat.world.on_cue("Cue", lambda cue: heard.append(cue.magnitude))
    return heard


def values_shown(table, actor, name, seconds):
    shown = [actor[name]]
    actor.on_attribute(name, lambda change: shown.append(change.new))
    for _ in range(round(seconds / FRAME)):
        table.run(FRAME)
        assert actor[name] == shown[-1]
    return shown


ZAP = '{ cue = "Cue.Zap", magnitude = 77 }'


@pytest.mark.parametrize("visible_to, for_owner", [("owner", [77]), ("server", [])])
@pytest.mark.parametrize(
    "effect",
    [
        f"cues = [{ZAP}]",
        f"on_apply = [{ZAP}]",
        f"duration = 0.2\nperiod = 0.2\non_tick = [{ZAP}]",
        f"duration = 0.2\non_end = [{ZAP}]",
        'on_apply = [{ cue = "Cue.Zap", magnitude = 77, on = "source" }]',
    ],
)
def test_the_cues_of_an_effect_are_as_hidden_as_it_is(effect, visible_to, for_owner):
    table, ann, bob = pair(
        f'[abilities.act]\ntasks = [{{ apply = "hex" }}]\n'
        f'[effects.hex]\nvisible_to = "{visible_to}"\n{effect}'
    )
    heard = cues_of(ann), cues_of(bob)
    ann.client.activate(ann.me, "act", ann.sees(bob))
    table.run(1)
    assert heard == ([], for_owner)
    assert not any(b"Cue.Zap" in data for data in ann.received)


@pytest.mark.parametrize(
    "ability, for_owner",
    [
        (f'visible_to = "owner"\ntasks = [{ZAP}]', [77]),
        (f'visible_to = "owner"\ntasks = [{{ wait = 0.3 }}]\non_end = [{ZAP}]', [77]),
        ('visible_to = "owner"\ntasks = [{ play = "swing" }]', [77]),
        (f'grants = ["State.Cursed"]\ntasks = [{{ wait = 0.3 }}, {ZAP}]', []),
    ],
)
def test_so_are_those_of_an_ability(ability, for_owner):
    montage = (
        f'[montages.swing]\nlength = 9\nnotifies = [{{ name = "z", frame = 3, do = [{ZAP}] }}]'
    )
    table, ann, bob = pair(f"[abilities.act]\n{ability}\n{montage}")
    heard = cues_of(ann), cues_of(bob)
    ann.real.activate("act", bob.real)
    table.run(1)
    assert heard == (for_owner, [])


AIMED = """
[abilities.act]
params = ["amount", "loud", "friend", "how"]
vars = { bonus = 1 }
from_client = { amount = [0, 10], loud = "boolean", friend = "actor", how = { tag = "Cue" } }
tasks = ["target.Health -= amount"]
"""


@pytest.mark.parametrize(
    "change, health",
    [
        ({}, 90),
        ({"amount": 1e9}, 100),
        ({"amount": -1}, 100),
        ({"amount": True}, 100),
        ({"amount": None}, 100),
        ({"loud": 1}, 100),
        ({"friend": 1}, 100),
        ({"how": "State.Stunned"}, 100),
        ({"bonus": 1}, 100),
        ({"held": 1}, 100),
    ],
)
def test_a_client_may_send_only_the_params_in_from_client(change, health):
    table, ann, _ = pair(AIMED)
    params = {"amount": 10, "loud": False, "friend": ann.me, "how": "Cue.Zap"}
    request = ann.client.activate(ann.me, "act", params=params | change)
    assert request.reasons == (("forbidden",) if change else ())
    if change:  # A cheat sends it all the same.
        ann.client.activate(ann.me, "act", params=params)
        (message,) = ann.client.outgoing()
        ann.client._send(message | {"params": message["params"] | change})
    table.run(0.5)
    assert ann.real["Health"] == ann.me["Health"] == health


GEAR = """
[abilities.act]
tasks = ["target.Health -= 10"]

[effects.amulet]
duration = "infinite"
visible_to = "owner"
modifiers = [{ attribute = "MaxHealth", add = 500 }]

[effects.vigour]
duration = 1
modifiers = [{ attribute = "MaxHealth", add = 50 }]
"""


def test_a_client_does_not_work_out_again_what_a_hidden_effect_holds_up():
    table, ann, bob = pair(GEAR)
    ann.real.apply_effect("amulet"), ann.real.apply_effect("vigour")
    ann.real.set_base("Health", 600)
    table.run(0.4)
    assert values_shown(table, bob.sees(ann), "Health", 1.5) == [600]
    assert bob.sees(ann)["MaxHealth"] == 600
    bob.client.activate(bob.me, "act", bob.sees(ann))
    assert values_shown(table, bob.sees(ann), "Health", 1) == [590]


def test_nor_a_value_whose_bound_is_hidden():
    rules = BASE.replace("MaxHealth = 100", 'MaxHealth = { initial = 100, visible_to = "owner" }')
    table = Table(gas.loads(rules + GEAR))
    ann, bob = table.pair()
    ann.real.set_base("MaxHealth", 600), ann.real.set_base("Health", 600)
    ann.real.apply_effect("vigour")
    table.run(0.4)
    bob.client.activate(bob.me, "act", bob.sees(ann))
    assert values_shown(table, bob.sees(ann), "Health", 1.5) == [600, 590]


@pytest.mark.parametrize("amount", ["5 + source.Guile", "5 + source.Fate", "5 + bite"])
def test_nor_another_players_damage_that_rests_on_a_secret(amount):
    table, ann, bob = pair(
        f"""
        [abilities.act]
        [effects.poison]
        duration = 1.5
        period = 0.5
        vars = {{ bite = "source.Fate" }}
        on_tick = ["owner.Health -= {amount}"]
        """
    )
    rat = table.world.spawn("mage")
    ann.real.set_base("Guile", 15), ann.real.set_base("Fate", 15)
    rat.apply_effect("poison", source=ann.real)
    table.run(0.2)
    assert values_shown(table, bob.world[rat.id], "Health", 2) == [100, 80, 60, 40]


def test_but_a_player_predicts_a_hit_that_rests_on_its_own_secret():
    _, ann, bob = pair('[abilities.act]\ntasks = ["target.Health -= 10 * owner.Guile"]')
    ann.client.activate(ann.me, "act", ann.sees(bob))
    assert ann.sees(bob)["Health"] == 90


SWING = f"""
[abilities.act]
blocked_by = ["State.Stunned"]
instancing = "parallel"
tasks = [{{ wait = WAIT }}, {ZAP}]

[effects.stun]
duration = 0.15
grants = ["State.Stunned"]

[effects.freeze]
duration = 1.2
clock = "world"
clock_rate = 0
"""


@pytest.mark.parametrize("retry", [0.12, 0.2, 0.5])
@pytest.mark.parametrize("wait", ["0", "0.05"])
def test_the_retry_of_a_refused_swing_plays_its_own_cue(wait, retry):
    table, ann, _ = pair(SWING.replace("WAIT", wait))
    heard = cues_of(ann)
    ann.real.apply_effect("stun")
    first = ann.client.activate(ann.me, "act")
    table.run(retry)
    assert heard == [77]
    second = ann.client.activate(ann.me, "act")
    table.run(0.07)
    assert heard == [77, 77]
    table.run(1)
    assert (first.outcome, second.outcome, heard) == ("refused", "started", [77, 77])


@pytest.mark.parametrize("after_it_starts", [False, True])
def test_a_hit_that_an_unforeseen_freeze_puts_off_plays_one_cue(after_it_starts):
    table, ann, bob = pair(SWING.replace("WAIT", "0.05"))
    heard = cues_of(ann), cues_of(bob)
    ann.client.activate(ann.me, "act")
    table.run((ann.world.now - table.world.now + 0.02) * after_it_starts)
    ann.real.apply_effect("freeze")
    table.run(0.6)
    assert heard[0] == [77] and ann.real.is_running("act")
    table.run(2)
    assert heard == ([77], [77])


def test_so_does_a_press_that_turns_out_to_wait_in_the_buffer():
    rules = BASE + 'moveset = "moves"\n' + SWING.replace("WAIT", "0")
    rules += '[commands.Hit]\nttl = 2\n[movesets.moves]\nroutes = [{ command = "Hit", to = "act" }]'
    table = Table(gas.loads(rules.replace("duration = 0.15", "duration = 1")))
    ann, _ = table.pair()
    heard = cues_of(ann)
    ann.real.apply_effect("stun")
    request = ann.client.press(ann.me, "Hit")
    table.run(2)
    assert (request.outcome, heard) == ("started", [77])


def test_one_hidden_amount_leaves_the_others_in_view():
    table, ann, bob = pair(
        """
        [abilities.act]
        tasks = [
          { apply = "ward", params = { amount = "owner.Fate" } },
          { apply = "shield", params = { amount = 40 } },
        ]
        [effects]
        ward = { duration = 9, params = ["amount"] }
        shield = { duration = 9, params = ["amount"] }
        """
    )
    ann.real.activate("act")
    table.run(0.5)
    assert [each.vars["amount"] for each in bob.sees(ann).effects] == [0, 40]


@pytest.mark.parametrize(
    "task",
    [
        '{ apply = "keep", params = { kept = "owner.Guile" }, source = "target" }',
        '{ emit = "Event.Told", params = { news = "owner.Guile" } }',
    ],
)
def test_one_players_secret_is_not_shown_to_another_whose_effect_keeps_it(task):
    table, ann, bob = pair(
        f"""
        [events."Event.Told"]
        params = ["news"]
        [abilities.act]
        tasks = [{task}]
        [effects.keep]
        duration = 9
        vars = {{ kept = 0 }}
        triggers = [{{ after = "Event.Told", do = ["kept = event.news"] }}]
        """
    )
    bob.real.apply_effect("keep")
    ann.real.set_base("Guile", 7003)
    ann.real.activate("act", bob.real)
    table.run(0.5)
    assert bob.real.effects[-1].vars == {"kept": 7003} and bob.me.effects[-1].vars == {"kept": 0}


HURT = """
[attribute_sets.Wounds]
Hurt = { meta = "Event.Hurt" }
[events."Event.Hurt"]
params = ["amount"]
do = ["target.Health -= 1"]
[effects.prick]
"""
HEX = """
[effects.slow]
duration = 1
strongest = { by = 1, group = "slows" }
[effects.hex]
duration = 1
visible_to = "server"
"""


@pytest.mark.parametrize(
    "rules, secret",
    [
        ('tasks = ["target.Health -= owner.Guile"]', "Guile"),
        ('tasks = ["x = owner.Fate", { cue = "Cue.Zap", magnitude = "x" }]', "Fate"),
        ('tasks = [{ wait = "owner.Guile" }]', "Guile"),
        ('tasks = [{ cue = "Cue.Zap", if = "has(target, \'State\')" }]', "State"),
        ('tasks = ["target.Guile = owner.Guile"]', "Guile"),
        ('target_blocked_by = ["State.Cursed"]', "State.Cursed"),
        ('[effects.a]\nduration = "source.Fate"', "Fate"),
        ('[attribute_sets.More]\nWit = "2 * Guile"\nGuile = { visible_to = "owner" }', "Guile"),
        (GEAR.partition("\n\n")[2], "amulet"),
        (HURT + 'modifiers = [{ attribute = "Hurt", add = 1, if = "target.Fate > 0" }]', "Fate"),
        (HURT + 'on_apply = [{ do = ["target.Hurt += 1"], if = "target.Fate > 0" }]', "Fate"),
        (HEX + 'effect_rates = [{ of = "slow", rate = 2 }]', "hex"),
        (HEX + 'strongest = { by = 2, group = "slows" }', "hex"),
        (HEX + 'strongest = { by = 2, group = "hexes" }', None),
        ('cost = { Guile = 1 }\nif = "owner.Guile > 1"\ncooldown = "owner.Guile"', None),
        ('tasks = ["x = owner.Fate", "owner.Fate += x", "owner.Guile *= owner.Guile"]', None),
        ('tasks = ["owner.Health -= secret(rand(1, 9))"]', None),
    ],
)
def test_a_rule_that_puts_a_secret_in_plain_view_is_warned_of(rules, secret):
    found = exposures(gas.loads(f"{BASE}[abilities.act]\n{rules}"))
    assert [text.partition(":")[0] for _, text in found] == [f"this gives away {secret}"] * bool(
        secret
    )
