"""Frame data of moves that use parent tags, modifiers, `on_hit` and a montage by formula."""

from gas.frames import frame_data
from tests.scene import content

RULES = """
[commands]
"Punch.Light" = {}
"Punch.Heavy" = {}

[abilities.jab]
vars = { speed = 1 }
blocked_by = ["Stunned"]
tasks = [{ play = "'long' if has(owner, 'Wet') else 'short'", rate = "speed" }]

[montages.long]
length = 60

[montages.short]
length = 20
windows = [{ name = "fist", frames = [6, 10], hits = "[target]", on_hit = [{ apply = "stun" }] }]

[effects.stun]
duration = 0.25
grants = ["Stunned"]

[effects.quick_hands]
duration = "infinite"
modifiers = [{ of = "jab", stat = "speed", multiply = 2 }]

[movesets.fists]
routes = [{ from = "idle", command = "Punch", to = "jab" }]

[actors.boxer]
extends = "unit"
abilities = ["jab"]
effects = ["quick_hands"]
moveset = "fists"
"""


def test_a_move_is_measured_as_its_actor_would_play_it():
    data = frame_data(content(RULES))
    jab = data["jab"]
    assert (jab.startup, jab.active, jab.total, jab.on_hit) == (4, 2, 10, 8)
    assert [str(link) for link in data.from_idle] == ["Punch -> jab"]
