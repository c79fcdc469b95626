"""Charges that change, charges side by side, and retiming a cooldown that is ready."""

import pytest

import gas
from tests.scene import content, readings, scene

EXTRA_CHARGE = """
[effects.extra]
duration = "infinite"
modifiers = [{ of = "dash", stat = "charges", add = 1 }]
"""
FALLING = {
    "attribute": ('cooldown = { time = 4, charges = "owner.X" }', lambda it: it.set_base("X", 1)),
    "var": (
        'vars = { luck = "rand(0, 1)", n = "owner.X" }\ncooldown = { time = 4, charges = "n" }',
        lambda it: it.set_base("X", 1),
    ),
    "level": (
        'cooldown = { time = 4, charges = "level" }',
        lambda it: it.set_ability_level("dash", 1),
    ),
    "modifier": ("cooldown = 4", lambda it: it.remove_effect("extra")),
}


@pytest.mark.parametrize("kind", FALLING)
def test_a_charge_that_no_longer_exists_is_not_waited_for(kind, carry):
    cooldown, lose_a_charge = FALLING[kind]
    world, unit = scene(f"[abilities.dash]\n{cooldown}\n{EXTRA_CHARGE}", X=2)
    unit.set_ability_level("dash", 2)
    if kind == "modifier":
        unit.apply_effect("extra")
    assert unit.activate("dash") and unit.activate("dash")
    world, unit = carry(world, unit)
    heard = []
    unit.on_cooldown(lambda it: heard.append((it.time, it.kind, it.charges)))

    lose_a_charge(unit)
    assert unit.cooldown("dash") == gas.CooldownStatus(False, 4, 4, 0, 1)
    assert readings(world, lambda: bool(unit.can_activate("dash")), 3.9, 4) == [False, True]
    assert heard == [(0, "retimed", 0), (4, "ready", 1)]


def test_the_shared_tag_follows_the_charges_and_a_swap_refunds_nothing():
    rules = '[abilities.dash]\ncooldown = { time = 4, charges = "owner.X", tag = "Busy" }'
    _, unit = scene(rules, X=2)
    assert unit.activate("dash") and unit.activate("dash")
    held = []
    for charges in (3, 1, 2):
        unit.set_base("X", charges)
        held.append(("Busy" in unit.tags, unit.cooldown("dash").charges))
    assert held == [(False, 1), (True, 0), (True, 0)]


RUNES = "[abilities.rune]\ncooldown = { time = 10, charges = 6, parallel = 3 }\n"


def test_three_of_six_runes_recharge_side_by_side(carry):
    world, unit = scene(RUNES)
    for time in (0, 0, 2, 2, 2, 2):
        world.advance_to(time)
        assert unit.activate("rune")
    world, unit = carry(world, unit)

    charges = readings(world, lambda: unit.cooldown("rune").charges, 9.9, 10, 12, 19.9, 20, 22)
    assert charges == [0, 2, 3, 3, 5, 6]


def test_recovery_speeds_every_rune_and_retime_only_the_next():
    rules = RUNES.replace("parallel", 'recovery = "owner.X", parallel')
    world, unit = scene(
        rules + '[abilities.rush]\ntasks = [{ retime = { cooldown = "rune" }, by = -1 }]', X=1
    )
    assert all(unit.activate("rune") for _ in range(3))
    world.tick(4)
    unit.set_base("X", 2)
    unit.activate("rush")
    assert readings(world, lambda: unit.cooldown("rune").charges, 5.9, 6, 6.9, 7) == [3, 4, 4, 6]


@pytest.mark.parametrize("keys", ["parallel = 0", "charges = 2, parallel = 3", "parallel = 1.5"])
def test_a_mistaken_parallel_is_a_load_error(keys):
    with pytest.raises(gas.ContentError, match="parallel"):
        content(f"[abilities.rune]\ncooldown = {{ time = 1, {keys} }}")


SPELLS = """
[abilities.bolt]
tags = ["Ab.Shoot"]
cooldown = [5, { time = 1, tag = "Cooldown.Global" }]
[abilities.heal]
cooldown = { time = 1, tag = "Cooldown.Global" }
"""


@pytest.mark.parametrize(
    "picked, change, bolt, heal",
    [
        ("bolt", "to = 2", 2, 0),
        ("bolt", "by = 2", 2, 0),
        ("bolt", "to = 8", 8, 0),
        ("Ab.Shoot", "to = 2", 2, 0),
        ("Cooldown.Global", "to = 2", 2, 2),
        ("heal", "to = 2", 2, 2),
        ("bolt", "by = -2", 0, 0),
        ("bolt", "to = 0", 0, 0),
        ("bolt", 'by = "2 if remaining > 0 else 0"', 0, 0),
    ],
)
def test_retime_starts_a_cooldown_that_is_ready(picked, change, bolt, heal, carry):
    lock = f'[abilities.lock]\ntasks = [{{ retime = {{ cooldown = "{picked}" }}, {change} }}]'
    world, unit = scene(SPELLS + lock)
    unit.activate("lock")
    world, unit = carry(world, unit)

    assert (unit.cooldown("bolt").remaining, unit.cooldown("heal").remaining) == (bolt, heal)
    assert bool(unit.can_activate("bolt")) == (not bolt)
    world.tick(bolt)
    assert unit.activate("bolt") and unit.cooldown("bolt").remaining == 5


def test_retime_resets_a_cooldown_that_is_not_recovering():
    _, unit = scene(
        """
        [abilities.dash]
        cooldown = { time = 4, recovery = 0 }
        [abilities.reset]
        tasks = [{ retime = { cooldown = "dash" }, to = 0 }]
        """
    )
    assert unit.activate("dash") and unit.activate("reset") and unit.activate("dash")


@pytest.mark.parametrize("change", ["by = -20", 'to = "remaining - 20"'])
def test_retime_shortens_a_cooldown_that_is_not_recovering(change):
    world, unit = scene(
        f"""
        [abilities.flask]
        cooldown = {{ time = 30, charges = 3, recovery = "owner.X" }}
        [abilities.kill]
        tasks = [{{ retime.cooldown = "flask", {change} }}]
        """,
        X=0,
    )
    assert all(unit.activate("flask") for _ in range(3))
    charges = []
    for _ in range(4):
        world.tick(100)
        unit.activate("kill")
        charges.append(unit.cooldown("flask").charges)
    unit.set_base("X", 1)
    assert (charges, unit.cooldown("flask").remaining) == ([0, 1, 2, 2], 10)


@pytest.mark.parametrize("picked", ['{ none = ["Ab.Aim"] }', '["Ab.Shoot", "heal"]'])
def test_a_refresher_resets_every_cooldown_but_its_own(picked):
    reset = f"[{{ retime.cooldown = {picked}, to = 0 }}]"
    _, unit = scene(f'{SPELLS}[abilities.orb]\ntags = ["Ab.Aim"]\ncooldown = 9\ntasks = {reset}')
    assert unit.activate("bolt") and unit.activate("orb")
    assert [unit.cooldown(name).remaining for name in ("bolt", "heal", "orb")] == [0, 0, 9]


@pytest.mark.parametrize(
    "old, new, left", [("2", "1", 0), ('"1 + owner.X"', "1", 0), ("2", "4", 3)]
)
def test_a_running_cooldown_takes_the_charges_that_a_patch_gives_it(old, new, left):
    dash = '[abilities.dash]\ncooldown = {{ time = 4, tag = "Busy", charges = {} }}'.format
    world, unit = scene(dash(old), X=1)
    unit.activate("dash")
    world.reload(content(dash(new)))
    assert (unit.cooldown("dash").charges, "Busy" in unit.tags) == (left, not left)
    assert bool(unit.can_activate("dash")) == bool(left)
