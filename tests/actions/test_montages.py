import pytest

import gas
from tests.actions.fixture import Bout, content


def playing(montage, ability='tasks = [{ play = "M" }]', routes="", more=""):
    """A pack in which D, from idle or not, leads to the ability M."""
    rules = f"[montages.M]\n{montage}\n[abilities.M]\n{ability}\n{more}"
    return content(rules, routes + '{ from = "Heavy", command = "D", to = "M" }', ("M",))


def start(fighter):
    assert fighter.activate("M")


def sections(b):
    changes = [each for each in b.trace.of(gas.MontageChange) if each.kind == "section"]
    return " ".join(f"{each.name}@{round(each.time * 60):g}" for each in changes)


COMBO = """
length = 60
sections = [
  { name = "Combo1", frames = [0, 20], next = "End1" },
  { name = "End1", frames = [20, 30] },
  { name = "Combo2", frames = [30, 50], next = "End2" },
  { name = "End2", frames = [50, 60] },
]
windows = [
  { name = "chain", frames = [10, 25] },
  { name = "hit", frames = [30, 33], on_open = ["owner.Health -= combo(owner)"] },
]
"""


def test_a_combo_can_be_one_montage_whose_sections_link(bout):
    b = bout(playing(COMBO)).play((0, start))
    assert (sections(b), b.ends, b.fighter["Health"]) == ("Combo1@0 End1@20", "M@30", 1000)
    assert b.windows("M", "chain") == [("opened", 10, None), ("closed", 25, "finished")]


@pytest.mark.parametrize(
    "queue, visited, end, closed",
    [
        ("false", "Combo1@0 Combo2@10 End2@30", "M@40", ("closed", 10, "jumped")),
        ("true", "Combo1@0 Combo2@20 End2@40", "M@50", ("closed", 20, "finished")),
    ],
)
def test_a_route_jumps_to_a_section_or_queues_it(bout, queue, visited, end, closed):
    route = (
        f'{{ from = "M", window = "chain", command = "L", section = "Combo2", queue = {queue} }},'
    )
    b = bout(playing(COMBO, routes=route)).play((0, start), "L@5")
    assert (sections(b), b.ends, b.fighter["Health"]) == (visited, end, 998)
    assert b.windows("M", "chain")[1] == closed


def test_a_section_loops_until_a_task_queues_the_way_out(bout):
    montage = """
length = 15
sections = [
  { name = "Spin", frames = [0, 10], next = "Spin" },
  { name = "Stop", frames = [10, 15] },
]
windows = [{ name = "hit", frames = [0, 10], on_open = ["owner.Health -= 1"] }]
"""
    tasks = '[{ parallel = [[{ play = "M" }], [{ wait = 0.4 }, { jump = "Stop", queue = true }]] }]'
    b = bout(playing(montage, f"tasks = {tasks}")).play((0, start))
    assert (sections(b), b.ends) == ("Spin@0 Spin@10 Spin@20 Stop@30", "M@35")
    assert b.fighter["Health"] == 997


def test_a_notify_can_change_the_rate_and_zero_holds_the_frame(bout):
    montage = 'length = 30\nnotifies = [{ name = "hold", frame = 10, do = [{ play_rate = 0 }] }]'
    b = bout(playing(montage)).play((0, start), until=50)
    assert (b.fighter.buffer.playhead.frame, b.fighter.buffer.playhead.rate) == (10, 0)
    assert b.play((50, lambda a: a.buffer.set_play_rate(2))).ends == "M@60"


def test_bounds_may_be_formulas_read_when_the_montage_starts(bout):
    montage = 'length = 30\nwindows = [{ name = "guard", frames = [2, "owner.Stamina / 10"] }]'
    b = bout(playing(montage)).play((0, start), (1, lambda a: a.set_base("Stamina", 0)))
    assert b.windows("M", "guard") == [("opened", 2, None), ("closed", 10, "finished")]


def test_a_window_holds_its_effects_and_what_its_hook_binds(bout):
    montage = """
length = 30
[[montages.M.windows]]
name = "armour"
frames = [2, 8]
effects = ["tough"]
on_open = [{ apply = "tough", bound = true }]
on_close = [{ do = ["owner.Stamina = 1"], if = "reason == 'finished'" }]
"""
    tough = (
        '[effects.tough]\nduration = "infinite"\nmodifiers = [{ attribute = "Health", add = 5 }]'
    )
    seen = []
    reads = [(at, lambda a: seen.append((a["Health"], a["Stamina"]))) for at in (1, 2, 8)]
    bout(playing(montage, more=tough)).play((0, start), *reads)
    assert seen == [(1000, 100), (1010, 100), (1000, 1)]


def test_grants_change_before_any_hook_of_the_same_instant(bout):
    montage = (
        'length = 9\nwindows = [{ name = "hit", frames = [2, 3], on_open = [{ apply = "blow" }] }]'
    )
    b = bout(playing(montage))
    dodger = b.world.spawn("fighter")
    b.fighter.activate("M", target=dodger)
    dodger.buffer.press("D")
    assert b.play().ends == "M@9 Dodge@24"
    assert dodger["Health"] == 1000


def test_a_game_can_drive_a_montage_from_its_own_animation():
    montage = """
windows = [{ name = "chain", grants = ["Close"], on_close = ["owner.Health -= 1"] }]
notifies = [{ name = "step", do = ["owner.Health -= 10"] }]
"""
    route = '{ from = "M", window = "chain", command = "L", to = "L2" },'
    b = Bout(60, playing(montage, routes=route)).play((0, start), until=500)
    buffer = b.fighter.buffer
    assert buffer.notify("step") and buffer.open_window("chain") and "Close" in b.fighter.tags
    assert not buffer.open_window("chain")
    assert buffer.close_window("chain") and b.fighter["Health"] == 989
    buffer.press("L")
    assert buffer.action == "M"
    buffer.open_window("chain")
    assert (buffer.action, b.fighter["Health"]) == ("L2", 988)
    assert not buffer.close_window("chain") and not buffer.end_montage("M")
    assert buffer.end_montage() and buffer.action is None


def test_a_failing_hook_ends_the_action_and_closes_its_windows():
    montage = """
length = 30
windows = [
  { name = "open", frames = [0, 30], grants = ["Close"] },
  { name = "hit", frames = [5, 9], on_open = ["owner.Health = 1 / (owner.Stamina - 100)"] },
]
"""
    b = Bout(None, playing(montage))
    with pytest.raises(gas.GasError, match=r"montages.M.windows\[1\].on_open.*division by zero"):
        b.play((0, start))
    assert (b.ends, b.windows("M", "open")[1]) == ("M@5", ("closed", 5, "error"))
    assert "Close" not in b.fighter.tags


def test_a_notify_on_an_end_frame_fires_in_the_next_section_or_as_the_montage_ends():
    montage = """
length = 9
sections = [{ name = "A", frames = [0, 5], next = "B" }, { name = "B", frames = [5, 9] }]
notifies = [{ name = "step", frame = 5 }, { name = "step", frame = 9 }]
"""
    b = Bout(60, playing(montage)).play((0, start))
    assert b.windows("M", "step") == [("notify", 5, None), ("notify", 9, None)]


def test_a_jump_that_takes_no_time_stops_with_an_error():
    montage = """
sections = [{ name = "A", frames = [0, 10] }]
notifies = [{ name = "again", frame = 0, do = [{ jump = "A" }] }]
"""
    b = Bout(None, playing(montage))
    b.trace.stop()
    with pytest.raises(gas.GasError, match="almost no time"):
        start(b.fighter)
    assert b.fighter.running == ()


def test_the_playhead_shows_the_frame_and_each_window():
    head = Bout(60).play("D@0", until=3).fighter.buffer.playhead
    assert (head.ability, head.frame, head.length) == ("Dodge", 3, 24)
    shown = [(each.name, each.frames, each.open) for each in head.windows]
    assert shown == [("buffer", (12, 24), False), ("invulnerable", (2, 14), True)]
