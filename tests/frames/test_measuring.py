import pytest

import gas
from gas.frames import Link, Span, frame_data
from tests.actions import fixture

JAB = """
[tags]
Stunned = ""
Guarding = ""
Airborne = ""

[commands]
L = {}

[attribute_sets.Body]
Meter = { initial = 0, min = 0 }

[host.in_reach]
params = ["actor"]
returns = "actors"

[effects.stun]
params = ["frames"]
duration = "frames / 60"
grants = ["Stunned"]

[effects.freeze]
duration = 0.1
clock = "world"
clock_rate = 0

[effects.guard]
duration = "infinite"
grants = ["Guarding"]

[effects.blow]
on_apply = [{ apply = "stun", params = { frames = "19 if has(target, 'Guarding') else 30" } }]

[abilities.block]
grants = ["Guarding"]
blocks = "move"
tasks = [{ wait = { release = true } }]

[montages.L1]
length = 30
windows = [
  { name = "hit", frames = [6, 9], on_open = [
    { each = "in_reach(source)", do = [{ apply = "blow" }] },
  ] },
]

[actors.fighter]
attribute_sets = ["Body"]
abilities = ["move", "block"]
moveset = "fists"
"""
OPENER = '{ from = "idle", command = "L", to = "move" }'


def pack(ability='tasks = [{ play = "L1" }]', more="", routes=""):
    move = f'[abilities.move]\nblocked_by = ["Stunned"]\n{ability}\n'
    return gas.loads(f"{JAB}{move}[movesets.fists]\nroutes = [{OPENER}, {routes}]\n{more}")


def phases(move):
    return move.startup, move.active, move.recovery, move.total


@pytest.mark.parametrize("guard", ["Guarding", "guard", "block"])
def test_case_19_frame_data_and_advantage(guard):
    move = frame_data(pack(), guard=guard)["move"]
    assert phases(move) == (7, 3, 21, 30)
    assert (move.on_hit, move.on_block) == (6, -5)


def test_a_whole_moveset_has_its_phases_and_routes():
    data = frame_data(fixture.content())
    assert {name: phases(move) for name, move in data.moves.items()} == {
        "L1": (7, 3, 21, 30),
        "L2": (8, 3, 22, 32),
        "L3": (11, 4, 26, 40),
        "Heavy": (21, 4, 24, 48),
        "Finisher": (13, 4, 28, 44),
        "Special": (9, 4, 24, 36),
        "Dodge": (None, None, None, 24),
    }
    assert data["L2"].links == (Link("L", "L3", "combo"), Link("D", "Dodge", "dodge"))
    assert Link("S", "Special", "special", "contact") in data["L1"].links
    assert (data["L3"].links, data["L1"].on_hit) == ((), None)


@pytest.mark.parametrize(
    "tasks, expected",
    [
        ('{ play = "L1", rate = 2 }', (4, 1.5, 10.5, 15)),
        ('{ wait = 0.1 }, { play = "L1" }, { wait = 0.05 }', (13, 3, 24, 39)),
        ('{ repeat = 2, do = [{ play = "L1" }] }', (7, 33, 21, 60)),
        ('{ apply = "freeze", on = "owner" }, { play = "L1" }', (7, 3, 21, 30)),
    ],
)
def test_the_timeline_is_what_runs(tasks, expected):
    assert phases(frame_data(pack(f"tasks = [{tasks}]"))["move"]) == expected


def test_a_route_leaves_whatever_its_from_picks():
    routes = """
      { command = "L", to = "block", beside = true },
      { from = "Airborne", window = "hit", command = "l", to = "move" },
    """
    content = pack('tags = ["Airborne"]\ntasks = [{ play = "L1" }]', routes=routes)
    data = frame_data(content)
    assert list(map(str, data.from_idle)) == ["L -> move", "L + block"]
    assert [(each.window, each.to) for each in data["move"].links] == [
        (None, "block"),
        ("hit", "move"),
    ]
    assert (data["block"].total, data["block"].links) == (1, ())


def test_hit_stop_for_one_side_changes_the_advantage():
    content = pack('tasks = [{ apply = "freeze", on = "owner" }, { play = "L1" }, { wait = 0.1 }]')
    assert frame_data(content)["move"].on_hit == 0


def test_a_missile_that_lands_later_counts():
    missile = '[effects.missile]\nduration = 0.5\non_end = [{ apply = "blow" }]'
    content = pack('tasks = [{ apply = "missile" }, { wait = 0.25 }]', missile)
    assert frame_data(content)["move"].on_hit == 45


def test_a_move_is_measured_whatever_it_costs_or_requires():
    gates = 'cost = { Meter = 100 }\nrequires = ["Airborne"]\nif = "owner.Meter > 5"\n'
    move = frame_data(pack(gates + 'tasks = [{ commit = true }, { play = "L1" }]'))["move"]
    assert (phases(move), move.on_hit, move.notes) == ((7, 3, 21, 30), 6, ())


def test_frames_are_the_montages_own_unless_asked():
    slow = "[montages.slow]\nfps = 30\nlength = 10\n"
    slow += 'windows = [{ name = "cut", frames = ["1 + level", 4], active = true }]'
    content = pack('tasks = [{ play = "slow" }]', slow)
    assert phases(frame_data(content)["move"]) == (3, 2, 6, 10)
    assert phases(frame_data(content, fps=60)["move"]) == (5, 4, 12, 20)


def test_each_section_that_a_route_enters_is_a_move():
    montage = """
    [montages.combo]
    length = 70
    sections = [
      { name = "One", frames = [0, 20], next = "End" },
      { name = "End", frames = [20, 30] },
      { name = "Two", frames = [30, 70] },
    ]
    windows = [
      { name = "hit", frames = [6, 9] },
      { name = "link", frames = [10, 20] },
      { name = "hit", frames = [40, 44] },
    ]
    notifies = [{ name = "shout", frame = 35 }]
    """
    route = '{ from = "move", window = "link", command = "L", section = "Two" }'
    data = frame_data(pack('tasks = [{ play = "combo" }]', montage, route))
    assert phases(data["move"]) == (7, 3, 21, 30)
    assert phases(data["move:Two"]) == (11, 4, 26, 40)
    assert data["move"].links == (Link("L", "move:Two", "link"),)
    assert (data["move:Two"].links, data["move:Two"].notifies) == ((), (("shout", 5),))


@pytest.mark.parametrize(
    "ability",
    [
        'tasks = [{ wait = { release = true } }, { play = "L1" }]',
        'params = ["held"]\ntasks = [{ wait = "held" }, { play = "L1" }]',
    ],
)
def test_the_button_is_held_for_as_long_as_asked(ability):
    assert frame_data(pack(ability))["move"].startup == 8
    assert frame_data(pack(ability), hold=45)["move"].startup == 52


def test_a_montage_that_the_game_drives_has_no_length():
    montage = '[montages.own]\nwindows = [{ name = "link" }, { name = "hit", frames = [2, 4] }]'
    route = '{ from = "move", window = "link", command = "L", to = "move" }'
    move = frame_data(pack('tasks = [{ play = "own" }]', montage, route))["move"]
    assert (move.total, move.windows) == (None, (Span("hit", 2, 4, True),))
    assert move.links == (Link("L", "move", "link"),)
    assert move.notes == ("It was still running after 10 seconds.",)


def test_an_endless_loop_has_only_a_startup():
    montage = '[montages.spin]\nlength = 10\nwindows = [{ name = "hit", frames = [2, 3] }]\n'
    montage += 'sections = [{ name = "Round", frames = [0, 10], next = "Round" }]'
    move = frame_data(pack('tasks = [{ play = "spin" }]', montage))["move"]
    assert phases(move) == (3, None, None, None)


def test_a_guess_or_a_failure_is_noted():
    content = pack('params = ["power"]\ntasks = [{ wait = "1 / (power - 1)" }]')
    guess, failure = frame_data(content)["move"].notes
    assert guess == "Measured with power = 1."
    assert failure.startswith("Not fully measured: ") and "move_" not in failure


@pytest.mark.parametrize(
    "options, message",
    [
        ({"moveset": "fist"}, "did you mean 'fists'"),
        ({"actor": "figter"}, "did you mean 'fighter'"),
        ({"against": "figter"}, "did you mean 'fighter'"),
        ({"guard": "blok"}, "did you mean 'block'"),
        ({"fps": 0}, "from 1 to 1,000"),
        ({"fps": float("nan")}, "fps"),
        ({"hold": -1}, "hold"),
        ({"hold": 10**9}, "at most 10,000"),
    ],
)
def test_a_mistake_is_named(options, message):
    with pytest.raises(gas.GasError, match=message):
        frame_data(pack(), **options)
