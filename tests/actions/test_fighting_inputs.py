"""Commands on the world's clock, alternatives, chords that end sequences, and side switches."""

import copy

import pytest

import gas
from tests.scene import content

BUTTONS = """
[commands]
Down = {}
Up = {}
Back = { mirror = "Forward" }
Forward = {}
DownBack = { mirror = "DownForward" }
DownForward = {}
"Punch.Light" = {}
"Punch.Heavy" = {}
Kick = {}
"""


def pack(commands, routed):
    abilities = "".join(
        f'[abilities.{name.lower()}]\nvars = {{ held = 0 }}\ntasks = ["owner.X = held"]\n'
        for name in routed
    )
    routes = ", ".join(f'{{ command = "{name}", to = "{name.lower()}" }}' for name in routed)
    return content(
        f"""{BUTTONS}{commands}\n{abilities}
        [movesets.moves]
        mirrored_while = ["Wet"]
        routes = [{routes}]
        [actors.fighter]
        extends = "unit"
        abilities = {[name.lower() for name in routed]}
        moveset = "moves"
        """
    )


OTHER_INPUTS = {
    "stop": lambda it: it.set_clock_rate(0),
    "go": lambda it: it.set_clock_rate(1),
    "switch": lambda it: it.tags.add("Wet"),
}


def play(loaded, inputs, saving):
    """Inputs are `Down@5`, or `^Down@5` for a release. Gives the moves, as `name@frame`."""
    world, moves = gas.World(loaded), []
    fighter = world.spawn("fighter")
    for word in [*inputs.split(), "go@200"]:
        what, frame = word.split("@")
        if saving:
            world = copy.deepcopy(world)
            fighter = world[fighter.id]
        trace = world.trace()
        world.advance_to(float(frame) / 60)
        if what in OTHER_INPUTS:
            OTHER_INPUTS[what](fighter)
        elif what.startswith("^"):
            fighter.buffer.release(what[1:])
        else:
            fighter.buffer.press(what)
        started = [each for each in trace.of(gas.AbilityChange) if each.kind == "activated"]
        moves += [f"{each.ability}@{round(each.time * 60)}" for each in started]
    return " ".join(moves), fighter["X"]


@pytest.fixture(params=[False, True], ids=["live", "saved at each input"])
def moves(request):
    return lambda loaded, inputs: play(loaded, inputs, request.param)[0]


@pytest.mark.parametrize(
    "recognised, inputs, on_world_time, on_own_time",
    [
        ('charge = "Kick", time = 0.75', "Kick@0 stop@10 go@40 ^Kick@60", "move@60", ""),
        ('hold = "Kick", time = 0.75', "Kick@0 stop@10 go@40", "move@45", "move@75"),
        ('tap = "Kick", time = 0.2', "Kick@0 stop@5 go@35 ^Kick@36", "", "move@36"),
        ('chord = ["Kick", "Up"], time = 0.1', "Kick@0 stop@1 go@31 Up@32", "", "move@32"),
        ('sequence = ["Up", "Kick"], time = 0.2', "Up@0 stop@1 go@31 Kick@32", "", "move@32"),
    ],
)
def test_a_command_is_recognised_on_its_own_clock(
    recognised, inputs, on_world_time, on_own_time, moves
):
    assert moves(pack(f"Move = {{ {recognised} }}", ["Move"]), inputs) == on_own_time
    on_world = pack(f'Move = {{ {recognised}, clock = "world" }}', ["Move"])
    assert moves(on_world, inputs) == on_world_time


def test_held_counts_hit_stop_on_the_worlds_clock():
    loaded = pack('Move = { charge = "Kick", time = 0.75, clock = "world" }', ["Move"])
    assert play(loaded, "Kick@0 stop@10 go@40 ^Kick@60", False) == ("move@60", 1)


WAVES = """
Both = { chord = ["Punch.Light", "Punch.Heavy"], time = "3 / 60" }
Long = { hold = "Kick", time = 0.1 }
Wave = { sequence = ["Down", "Forward", ["Punch.Light", "Kick"]], time = 0.3 }
Super = { sequence = ["Down", "Forward", ["Both", "Long"]], time = 0.3, priority = 5 }
"""


@pytest.mark.parametrize(
    "ending, expected",
    [
        ("Punch.Light@10 Punch.Heavy@10", "super@10"),
        ("Punch.Light@10 Punch.Heavy@12", "super@12"),
        ("Punch.Heavy@10 Punch.Light@11", "super@11"),
        ("Punch.Light@10", "wave@13"),
        ("Punch.Light@10 Punch.Heavy@14", "wave@13"),
        ("Kick@10", "super@16"),
        ("Kick@10 ^Kick@12", "wave@12"),
    ],
)
def test_a_sequence_waits_for_a_better_one_that_its_button_could_still_end(ending, expected, moves):
    assert moves(pack(WAVES, ["Wave", "Super"]), f"Down@0 Forward@5 {ending}") == expected


def test_a_sequence_does_not_wait_for_one_of_lower_priority(moves):
    loaded = pack(WAVES.replace("priority = 5", "priority = -1"), ["Wave", "Super"])
    assert moves(loaded, "Down@0 Forward@5 Punch.Light@10 Punch.Heavy@10") == "wave@10"


CHARGES = """
HeldBack = { charge = ["Back", "DownBack"], time = 0.75 }
HeldDown = { charge = ["Down", "DownBack", "DownForward"], time = 0.75 }
Boom = { sequence = ["HeldBack", "Forward", "Punch"], time = 0.2 }
Flash = { sequence = ["HeldDown", "Up", "Kick"], time = 0.2 }
Throw = { chord = ["Punch", "Kick"], time = "2 / 60" }
"""
BOOM, FLASH = "Forward@50 Punch.Light@52", "Up@50 Kick@52"


@pytest.mark.parametrize(
    "inputs, expected",
    [
        (f"Back@0 ^Back@50 {BOOM}", "boom@52"),
        ("DownBack@0 ^DownBack@50 Forward@50 Punch.Heavy@52", "boom@52"),
        (f"DownBack@0 ^DownBack@50 {FLASH}", "flash@52"),
        (f"Back@0 ^Back@25 DownBack@25 ^DownBack@50 {BOOM}", "boom@52"),
        (f"Back@0 DownBack@25 ^Back@25 ^DownBack@50 {BOOM}", "boom@52"),
        (f"Back@0 DownBack@10 ^DownBack@20 ^Back@50 {BOOM}", "boom@52"),
        (f"Back@0 ^Back@25 DownBack@26 ^DownBack@50 {BOOM}", ""),
        (f"Back@0 ^Back@25 Back@25 ^Back@50 {BOOM}", ""),
        (f"Back@0 ^Back@25 DownBack@25 ^DownBack@50 {FLASH}", ""),
        ("Punch.Heavy@0 Kick@1", "throw@1"),
        ("Punch.Heavy@0 Punch.Light@1", ""),
        # After the switch, the stick's Forward is the fighter's Back.
        ("Forward@0 switch@5 ^Forward@50 Back@50 Punch.Light@52", "boom@52"),
        ("Forward@0 switch@6 ^Forward@50 Back@50 Punch.Light@52", ""),
        ("Back@0 switch@46 ^Back@50 Back@50 Punch.Light@52", ""),
        ("Forward@0 ^Forward@2 switch@4 ^Forward@50 Back@50 Punch.Light@52", ""),
        (f"DownBack@0 switch@25 ^DownBack@50 {FLASH}", "flash@52"),
    ],
)
def test_steps_and_charges_accept_any_of_several_commands(inputs, expected, moves):
    assert moves(pack(CHARGES, ["Boom", "Flash", "Throw"]), inputs) == expected


def test_moving_between_directions_does_not_let_off_a_full_charge():
    loaded = pack(CHARGES, ["HeldBack"])
    assert play(loaded, "Back@0 ^Back@60 DownBack@60 ^DownBack@90", False) == ("heldback@90", 1.5)


@pytest.mark.parametrize(
    "command, message",
    [
        ('{ sequence = ["Down", []], time = 1 }', "at least one"),
        ('{ charge = ["Back", "Bakc"], time = 1 }', "'Back'"),
        ('{ chord = ["Punch", "Punch.Light"], time = 1 }', "must differ"),
    ],
)
def test_a_mistaken_step_is_a_load_error(command, message):
    with pytest.raises(gas.ContentError, match=message):
        pack(f"Move = {command}", ["Move"])
