import random

import pytest

import gas
from gas.bundled import bundled_pack
from tests.actions import fixture
from tests.net.table import FRAME, Table, encoded
from tests.net.test_agreement import disturb


def duel(latency, content=None):
    table = Table(content or fixture.content(), "fighter")
    ann, bob = table.pair(latency)
    table.run(1)
    return table, ann, bob


def starts(world, actor_id):
    """A list that fills with each ability that the actor starts, and its frame from the first."""
    times, log = [], []

    def note(change):
        if change.kind == "activated":
            times.append(change.time)
            log.append(f"{change.ability}@{fixture.frame(change.time - times[0]):g}")

    world[actor_id].on_ability(note)
    return log


@pytest.mark.parametrize("latency", [0, 0.15, 0.3])
def test_a_combo_has_the_same_timing_at_any_latency(latency):
    table, ann, _ = duel(latency)
    logs = [starts(world, ann.me.id) for world in (table.world, ann.world)]
    # The last two presses fall on the final frame of the combo window, and the first frame after.
    presses, requests = (0, 5, 39, 100, 124), []
    for frame in range(170):
        if frame in presses:
            requests.append(ann.client.press(ann.me, "L"))
        table.run(FRAME)
    assert logs[0] == logs[1] == ["L1@0", "L2@14", "L3@39", "L1@100", "L1@130"]
    assert [request.outcome for request in requests] == ["started"] * 5


def test_a_combo_that_a_stun_broke_is_undone_and_its_windows_close():
    table, ann, _ = duel(0.3)
    windows, rejected = [], []
    ann.me.on_montage(lambda change: windows.append(change.kind))
    ann.client.on_rejected(rejected.append)
    ann.real.apply_effect("stun", params={"frames": 60})
    press = ann.client.press(ann.me, "D")
    table.run(0.1)
    assert ann.me.buffer.action == "Dodge" and "Invulnerable" in ann.me.tags
    table.run(0.15)
    assert ann.me.buffer.action is None and ann.me["Stamina"] == 100
    table.run(0.6)
    assert rejected == [press] and (press.outcome, press.reasons[0]) == ("expired", "blocked_by")
    assert windows == ["opened", "opened", "closed", "closed"]


def test_others_see_the_action_but_not_what_is_buffered():
    table, ann, bob = duel(0.05)
    ann.client.press(ann.me, "H")
    table.run(0.1)
    ann.client.press(ann.me, "L")
    table.run(0.2)
    assert len(ann.real.buffer.commands) == len(ann.me.buffer.commands) == 1
    assert bob.sees(ann).buffer.playhead.montage == "Heavy" and not bob.sees(ann).buffer.commands


def test_a_client_cannot_go_round_the_moveset():
    content = fixture.content(
        commands=fixture.COMMANDS + 'Both = { chord = ["L", "H"], time = 0.05 }'
    )
    table, ann, _ = duel(0, content)
    requests = [
        ann.client.activate(ann.me, "L3"),
        ann.client.press(ann.me, "both"),
        ann.client.press(ann.me, "L", params={"speed": 100}),
    ]
    table.run(0.3)
    assert [(each.outcome, each.reasons) for each in requests] == [("refused", ("forbidden",))] * 3
    assert not ann.real.running


@pytest.mark.parametrize("seed", range(2))
def test_mashing_buttons_in_the_arena_over_a_bad_link_ends_in_agreement(seed):
    content, dice = gas.load(bundled_pack("arena")), random.Random(seed)
    table = Table(content, "hero")
    seats = [table.sit(name, latency=dice.uniform(0, 0.3), jitter=0.05) for name in ("ann", "bob")]
    commands = sorted({route.command for route in content.pack.movesets["sword"].routes})
    for _ in range(500):
        for seat in seats:
            disturb(seat, dice)
            if seat.client.connected and dice.random() < 0.15:
                ask = dice.choice([seat.client.press, seat.client.let_go])
                ask(seat.me, dice.choice(commands), dice.choice(seat.world.actors))
        table.run(FRAME)
    for seat in seats:
        if seat.client.reason:
            assert seat.client.reason == "the connection was closed"
            seat.connect()
    table.run(0.5)
    table.freeze()
    assert table.world[1]["Health"] + table.world[2]["Health"] < 480
    for seat in seats:
        for real in table.world:
            viewer = "owner" if real is seat.real else "everyone"
            assert encoded(seat.world[real.id], viewer) == encoded(real, viewer)
