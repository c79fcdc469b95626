import pytest

import gas
from tests.actions.fixture import COMMANDS, content


def problem(**parts):
    with pytest.raises(gas.ContentError) as caught:
        content(**parts)
    [only] = caught.value.problems
    assert only.line
    return str(only)


@pytest.mark.parametrize(
    "montage, message",
    [
        ('length = 9\nwindows = [{ name = "a", frames = [4, 10] }]', "frame 10 is outside"),
        ('length = 9\nwindows = [{ name = "a", frames = [6, 4] }]', "closes at 4, not after"),
        ('length = 9\nwindows = [{ name = "a", frames = [4] }]', "expected two frames"),
        ('length = 9\nnotifies = [{ name = "a", frame = -1 }]', "frame -1 is outside"),
        ('sections = [{ name = "A", frames = [3, 3], next = "A" }]', "takes no time"),
        ('sections = [{ name = "Loop", frames = [0, 3], next = "Lop" }]', "did you mean 'Loop'"),
        ('windows = [{ name = "a", frames = [1, 2] }]', "needs a `length`"),
        ('windows = [{ name = "a", accepts = ["Stunned"] }]', "a tag, but no command"),
        ('windows = [{ name = "a", effects = ["blow"] }]', "'blow' is instant"),
        ('windows = [{ name = "a", on_open = [{ wait = 1 }] }]', "only an ability's `tasks`"),
        ('windows = [{ name = "a", on_open = [{ jump = "B" }] }]', "unknown section 'B'"),
        (
            'sections = [{ name = "A", frames = [0, 5], next = "A" }]\n'
            'notifies = [{ name = "step", frame = 5 }]',
            "'A' ends just before frame 5, so this never fires; put it at frame 4",
        ),
        (
            'length = 5\nsections = [{ name = "A", frames = [0, 5], next = "A" }]\n'
            'notifies = [{ name = "step", frame = 5 }]',
            "never fires",
        ),
        (
            'length = 9\nsections = [{ name = "A", frames = [0, 5] }]\n'
            'notifies = [{ name = "step", frame = 5 }]',
            "never fires",
        ),
        ("length = 0", "`length` must be above zero"),
    ],
)
def test_a_faulty_montage_is_one_problem_however_many_play_it(montage, message):
    players = '[abilities.A]\ntasks = [{ play = "M" }]\n[abilities.B]\nextends = "A"\n'
    assert message in problem(more=f"{players}[montages.M]\n{montage}")


@pytest.mark.parametrize(
    "route, message",
    [
        ('from = "L3", window = "combo", command = "L", to = "L1"', "not a window of 'L3'"),
        ('window = "dodg", command = "L", to = "L1"', "did you mean 'dodge'"),
        ('from = "idle", window = "combo", command = "L", to = "L1"', "`idle` has no windows"),
        ('from = "L9", command = "L", to = "L1"', "unknown ability or tag 'L9'"),
        ('command = "L", to = "action"', "leads to 'action', which it cannot have"),
        ('command = "L"', "needs one of `to` and `section`"),
        ('from = "L1", command = "L", section = "End"', "unknown section 'End'"),
        ('command = "L", to = "L1", if = "chance(0.5)"', "cannot use random draws"),
        ('from = "L2", command = "L", to = "L1", if = "contact"', "unknown name 'contact'"),
    ],
)
def test_a_faulty_route_is_named(route, message):
    assert message in problem(routes=f"{{ {route} }}")


@pytest.mark.parametrize(
    "commands, message",
    [
        ('X = { hold = "L" }', "a hold needs a `time`"),
        ('X = { tap = "L", hold = "L", time = 1 }', "only one of `tap` and `hold`"),
        ('X = { chord = ["L"], time = 1 }', "from 2 to 64 commands"),
        ('X = { tap = "Y" }\nY = { tap = "X" }', "made of one another"),
        ("X = { ttl = -1 }", "0 seconds or more"),
    ],
)
def test_a_faulty_command_is_named(commands, message):
    assert message in problem(commands=f"{COMMANDS}{commands}\n")


def test_an_ability_that_an_effect_grants_may_be_routed_to():
    lends = '[effects.scroll]\nduration = 5\nabilities = ["action"]'
    world = gas.World(content(lends, '{ from = "Heavy", command = "S", to = "action" }'))
    fighter = world.spawn("fighter")
    fighter.buffer.press("H")
    press = fighter.buffer.press("S")
    assert press.reasons == ("not_granted",)
    fighter.apply_effect("scroll")
    assert press.outcome == "started"
