import pytest

from tests.actions.fixture import COMMANDS, Bout, content

HELD = content(
    """
[abilities.Sprint]
tasks = [{ wait = { release = true } }]

[abilities.Bow]
extends = "action"
tasks = [{ wait = { release = true } }, "target.Health -= lerp(29, 125, min(waited / 0.75, 1))"]

[abilities.Smash]
params = ["held"]
vars = { aim = 0 }
tasks = ["owner.Health = held * 60", "owner.Stamina = aim"]
""",
    """
  { from = "idle", command = "Roll", to = "Dodge" },
  { command = "Run", to = "Sprint", beside = true },
  { from = "idle", command = "Draw", to = "Bow" },
  { from = "idle", command = "Charged", to = "Smash" },
""",
    ("Sprint", "Bow", "Smash"),
    commands=COMMANDS
    + """
B = {}
Draw = {}
Roll = { tap = "B", time = 0.2 }
Run = { hold = "B", time = 0.2 }
Charged = { charge = "S", time = 0.5 }
""",
)


def test_one_button_taps_for_one_thing_and_holds_for_another(bout):
    assert bout(HELD).play("B@0 ^B@11").starts == "Dodge@11"
    held = bout(HELD).play("B@0 ^B@40")
    assert (held.starts, held.ends, held.lost) == ("Sprint@12", "Sprint@40", "")


def test_a_held_ability_runs_beside_the_action(bout):
    b = bout(HELD).play("H@0 B@1 ^B@60", until=20)
    assert (b.starts, b.ends) == ("Heavy@0 Sprint@13", "Heavy@48 Sprint@60")


@pytest.mark.parametrize(
    "inputs, damage, end",
    [("Draw@0 ^Draw@27", 86.6, 27), ("Draw@0 ^Draw@60", 125, 60), ("H@0 Draw@40 ^Draw@44", 29, 48)],
)
def test_a_bow_fires_on_release_even_if_that_came_before_it_started(bout, inputs, damage, end):
    b = bout(HELD).play(inputs)
    assert 1000 - b.fighter["Health"] == pytest.approx(damage)
    assert b.ends.endswith(f"Bow@{end}")


def test_a_charge_carries_how_long_it_was_held_and_the_aim_at_release(bout):
    b = bout(HELD).play("S@0", (45, lambda a: a.buffer.release("S", params={"aim": 7})))
    assert (b.starts, b.fighter["Health"], b.fighter["Stamina"]) == ("Smash@45", 45, 7)


def test_a_charge_let_go_too_soon_is_the_plain_command(bout):
    assert bout(HELD).play("S@0 ^S@29").starts == "Special@29"


CHORDS = COMMANDS + 'Throw = { chord = ["L", "H"], time = "2 / 60" }\n'
THROW = '[abilities.Throw]\nextends = "action"\n[abilities.Burst]\nextends = "action"'
TO_THROW = '{ from = "idle", command = "Throw", to = "Throw" },'


@pytest.mark.parametrize(
    "inputs, starts, lost",
    [
        ("L@0 H@1", "Throw@1", "L replaced@1"),
        ("H@0 L@1", "Throw@1", "H replaced@1"),
        ("L@0 H@3", "L1@2", "H rejected@5"),
        ("D@0", "Dodge@0", ""),
    ],
)
def test_only_the_buttons_of_a_chord_wait_for_it(bout, inputs, starts, lost):
    b = bout(content(THROW, TO_THROW, ("Throw",), commands=CHORDS)).play(inputs)
    assert (b.starts, b.lost) == (starts, lost)


def test_a_chord_that_the_moveset_does_not_use_delays_nothing():
    assert Bout(60, content(commands=CHORDS)).play("L@0").starts == "L1@0"


@pytest.mark.parametrize("inputs, starts", [("L@0 H@1 S@1", "Burst@1"), ("L@0 H@1", "Throw@2")])
def test_a_chord_waits_for_a_larger_one_that_contains_it(bout, inputs, starts):
    commands = CHORDS + 'Burst = { chord = ["L", "H", "S"], time = "2 / 60" }\n'
    routes = TO_THROW + '{ from = "idle", command = "Burst", to = "Burst" }'
    pack = content(THROW, routes, ("Throw", "Burst"), commands=commands)
    assert bout(pack).play(inputs).starts == starts


MOTIONS = content(
    routes='{ command = "Wave", to = "Special" }, { command = "Dash", to = "Dodge" }',
    moveset='mirrored_while = ["Mirrored"]',
    commands=COMMANDS
    + """
Down = {}
Right = { mirror = "Left" }
Left = {}
DownRight = { mirror = "DownLeft" }
DownLeft = {}
Wave = { sequence = ["Down", "DownRight", "Right", "L"], time = 0.2, last_step = "8 / 60" }
Dash = { sequence = ["Left", "Left"], time = 0.2 }
""",
)


@pytest.mark.parametrize(
    "mirrored, inputs, starts",
    [
        (False, "Down@0 DownRight@4 Right@8 L@15", "Special@15"),
        (False, "Down@0 DownRight@4 Right@8 L@17", "L1@17"),
        (False, "Down@0 DownRight@13 Right@14 L@15", "L1@15"),
        (False, "Down@0 DownRight@4 Left@6 DownRight@14 Right@15 L@16", "Special@16"),
        (False, "Down@0 DownLeft@4 Left@8 L@15", "L1@15"),
        (True, "Down@0 DownLeft@4 Left@8 L@15", "Special@15"),
        (True, "Down@0 DownLeft@4 Left@8 L@17", "L1@17"),
        (True, "Down@0 DownRight@4 Right@8 L@15", "L1@15"),
        (False, "Left@0 Left@5 Left@10", "Dodge@5"),
    ],
)
def test_a_sequence_needs_each_step_in_time_and_mirrors(bout, mirrored, inputs, starts):
    b = bout(MOTIONS)
    b.fighter.tags.add("Mirrored", int(mirrored))
    assert b.play(inputs).starts == starts


def test_a_sequence_may_begin_with_a_charge_and_fall_back_to_a_plain_attack(bout):
    pack = content(
        routes="""
  { from = "idle", command = "Boom", to = "Dodge" },
  { from = "idle", command = "Boom", to = "L1" },
""",
        commands=COMMANDS
        + """
Back = {}
Stored = { charge = "Back", time = 0.5 }
Boom = { sequence = ["Stored", "H"], time = 0.2 }
""",
    )
    assert bout(pack).play("Back@0 ^Back@30 H@35").starts == "Dodge@35"
    assert bout(pack).play("Back@0 ^Back@29 H@35").starts == "Heavy@35"
    assert bout(pack, Stamina=0).play("Back@0 ^Back@30 H@35").starts == "L1@35"
