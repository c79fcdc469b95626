import pytest

import gas
from tests.actions.fixture import COMMANDS, Bout, applying, content, frame, timed


def test_a_press_from_idle_starts_at_once(bout):
    light, heavy = bout().play("L@0"), bout().play("H@0")
    assert (light.starts, light.ends) == ("L1@0", "L1@30")
    assert (heavy.starts, heavy.ends) == ("Heavy@0", "Heavy@48")
    assert light.fighter.buffer.action is None


def test_early_presses_chain_at_the_instant_each_window_opens(bout):
    counts = []
    reads = [(at, lambda a: counts.append(a.buffer.combo)) for at in (13, 14, 30, 70)]
    b = bout().play("L@0 L@10 L@25", *reads)
    assert (b.starts, b.ends) == ("L1@0 L2@14 L3@30", "L1@14 L2@30 L3@70")
    assert counts == [1, 2, 3, 0]
    assert b.windows("L1", "combo") == [("opened", 14, None), ("closed", 14, "replaced")]
    kinds = [(getattr(each, "kind", ""), getattr(each, "ability", "")) for each in b.trace]
    assert len(kinds) - kinds[::-1].index(("closed", "L1")) <= kinds.index(("activated", "L2"))
    assert max(frame(each.time) for each in b.trace if getattr(each, "ability", "") == "L1") == 14


def test_a_command_is_usable_until_just_before_its_ttl_ends(bout):
    assert bout().play("H@0 L@31").starts == "Heavy@0 L1@48"
    late = bout().play("H@0 L@30")
    assert (late.starts, late.lost) == ("Heavy@0", "L expired@48")


def test_every_command_ages(bout):
    assert bout().play("H@0 L@20 H@21").lost == "L expired@38, H expired@39"


@pytest.mark.parametrize(
    "at, starts, lost",
    [
        (3, "L1@0", "L rejected@3"),
        (4, "L1@0 L2@14", ""),
        (23, "L1@0 L2@23", ""),
        (24, "L1@0 L1@30", ""),
    ],
)
def test_windows_include_their_first_frame_and_not_their_last(bout, at, starts, lost):
    b = bout().play(f"L@0 L@{at}")
    assert (b.starts, b.lost) == (starts, lost)


def test_a_dodge_cancels_and_overtakes_earlier_presses(bout):
    landed = []
    blows = [(at, lambda a: landed.append(bool(a.apply_effect("blow")))) for at in (10, 11, 22, 23)]
    b = bout().play("L@0 L@5 D@7", *blows)
    assert (b.starts, b.ends, b.lost) == ("L1@0 Dodge@9", "L1@9 Dodge@33", "L overtaken@9")
    assert landed == [True, False, False, True]


@pytest.mark.parametrize(
    "policy, inputs, starts, lost",
    [
        ("priority", "L@0 H@8 L@10", "L1@0 Finisher@14", "L expired@28"),
        ("fifo", "L@0 H@8 L@10", "L1@0 Finisher@14", "L expired@28"),
        ("latest", "L@0 H@8 L@10", "L1@0 L2@14", "H overtaken@14"),
        ("priority", "H@0 L@40 D@44", "Heavy@0 Dodge@48", "L overtaken@48"),
        ("fifo", "H@0 L@40 D@44", "Heavy@0 L1@48 Dodge@57", ""),
    ],
)
def test_the_policy_picks_among_commands_that_can_start(bout, policy, inputs, starts, lost):
    b = bout(content(moveset=f'policy = "{policy}"')).play(inputs)
    assert (b.starts, b.lost) == (starts, lost)


def test_a_repeat_press_replaces_the_earlier_unless_told_not_to(bout):
    b = bout().play("L@0 L@12 L@13")
    assert (b.starts, b.lost) == ("L1@0 L2@14", "L replaced@13")
    keeping = content(commands=COMMANDS.replace("L = { ", "L = { replace = false, "))
    assert bout(keeping).play("L@0 L@12 L@13").starts == "L1@0 L2@14 L3@30"


def test_a_stun_interrupts_and_flushes_but_later_presses_are_kept(bout):
    b = bout().play("L@0 L@5 D@15 L@25", (7, applying("stun", 30)))
    assert (b.starts, b.lost) == ("L1@0 L1@37", "L flushed@7, D expired@33")
    for name in ("hit", "buffer", "special"):
        assert b.windows("L1", name)[1] == ("closed", 7, "interrupted")
    [expired] = [each for each in b.trace.of(gas.CommandChange) if each.kind == "expired"]
    assert expired.reasons == ("blocked_by",)


def test_a_refused_command_costs_nothing_and_blocks_nothing(bout):
    b = bout(Stamina=10).play("L@0 D@9 L@10")
    assert (b.starts, b.fighter["Stamina"]) == ("L1@0 L2@14", 10)
    b = bout(Stamina=10).play("L@0 D@9 L@10", (12, lambda a: a.set_base("Stamina", 20)))
    assert (b.starts, b.fighter["Stamina"]) == ("L1@0 Dodge@12", 0)


def test_a_refused_command_does_not_blame_the_action_that_it_would_replace(bout):
    fighter = bout(Stamina=10).play("L@0", until=9).fighter
    assert fighter.buffer.press("D").reasons == ("cost",)
    assert fighter.buffer.action == "L1" and "Attacking" in fighter.tags
    fighter.tags.add("Attacking")
    assert fighter.buffer.press("D").reasons == ("cost", "blocked_by")


def test_a_route_can_need_the_hit_to_have_landed(bout):
    assert bout().play((0, lambda a: a.tags.add("Close")), "L@0 S@5").starts == "L1@0 Special@6"
    miss = bout().play("L@0 S@5")
    assert (miss.starts, miss.lost) == ("L1@0", "S expired@23")


def test_hit_stop_holds_the_montage_and_the_commands_of_one_actor(bout):
    b = bout()
    other = b.world.spawn("fighter")
    other.buffer.press("H")
    b.play("L@0 L@4", (6, applying("hit_stop", 12)))
    assert (b.starts, b.ends) == ("Heavy@0 L1@0 L2@26", "L1@26 Heavy@48 L2@58")


@pytest.mark.parametrize(
    "rate, more, starts, ends, lost",
    [
        (2, "", "L1@0", "L1@15", ""),
        (2, "L@5", "L1@0 L2@7", "L1@7 L2@39", ""),
        (0.5, "L@11", "L1@0 L2@28", "L1@28 L2@60", ""),
        (0.5, "L@10", "L1@0", "L1@60", "L expired@28"),
    ],
)
def test_play_rate_moves_windows_but_not_ttls(bout, rate, more, starts, ends, lost):
    first = (0, lambda a: a.buffer.press("L", params={"speed": rate}))
    b = bout().play(first, *[more] * bool(more))
    assert (b.starts, b.ends, b.lost) == (starts, ends, lost)


def test_one_long_call_gives_the_trace_of_single_frames(bout):
    b, stepped = bout().play("L@0 L@5", until=30), Bout(60).play("L@0 L@5", until=30)
    assert b.starts == "L1@0 L2@14"
    assert b.windows("L2", "hit") == [("opened", 21, None), ("closed", 24, "finished")]
    assert b.trace == stepped.trace
    assert b.world.checksum() == stepped.world.checksum()


JUMPING = """
[effects.coyote]
duration = "6 / 60"
grants = ["Footing.Coyote"]

[abilities.Jump]
requires = ["Footing"]
tasks = [{ remove = "coyote" }]
"""


@pytest.mark.parametrize(
    "presses, starts, lost",
    [
        ("J@15", "Jump@15", ""),
        ("J@16", "", "J expired@21"),
        ("J@12 J@14", "Jump@12", "J expired@19"),
        ("J@46", "Jump@50", ""),
        ("J@44", "", "J expired@49"),
    ],
)
def test_coyote_time_and_a_buffered_jump(bout, presses, starts, lost):
    commands = COMMANDS + 'J = { ttl = "5 / 60" }\n'
    more = JUMPING + '[events."Footing.Coyote"]\n[events."Footing.Ground"]\n'
    pack = content(more, '{ command = "J", to = "Jump" }', ("Jump",), commands=commands)
    leave, land = lambda a: a.apply_effect("coyote"), lambda a: a.tags.add("Footing.Ground")
    b = bout(pack).play((10, leave), (50, land), presses)
    assert (b.starts, b.lost) == (starts, lost)


@pytest.mark.parametrize("ahead", [1, 8])
@pytest.mark.parametrize(
    "inputs",
    [
        ["L@0 L@10 L@25"],
        ["L@0 L@5 D@7"],
        ["L@0 L@5 D@15 L@25", (7, applying("stun", 30))],
        ["L@0 L@4", (6, applying("hit_stop", 12))],
    ],
)
def test_rolling_back_at_every_frame_changes_nothing(bout, inputs, ahead):
    plain, rolled = Bout(60), bout()

    def run(b, first, count):
        for now in range(first, first + count):
            for what in [what for at, what in timed(*inputs) if at == now]:
                b.do(what)
            b.to(now + 1)

    for now in range(72):
        snapshot = rolled.world.snapshot()
        run(rolled, now, ahead)
        rolled.world.restore(snapshot)
        run(rolled, now, 1)
        run(plain, now, 1)
        assert rolled.world.checksum() == plain.world.checksum()
    assert rolled.trace == plain.trace


def test_a_press_is_kept_through_the_end_of_a_shared_cooldown(bout):
    more = """
[events.Global]
[abilities.Cast]
cost = { Stamina = 10 }
cooldown = { time = 1.5, tag = "Global" }
"""
    commands = COMMANDS + "C = { ttl = 0.4 }\n"
    pack = content(more, '{ command = "C", to = "Cast" }', ("Cast",), commands=commands)
    kept, lost = bout(pack).play("C@0 C@72"), bout(pack).play("C@0 C@60")
    assert (kept.starts, kept.fighter["Stamina"]) == ("Cast@0 Cast@90", 80)
    assert (lost.starts, lost.lost) == ("Cast@0", "C expired@84")


def test_a_full_buffer_drops_its_oldest_command():
    b = Bout(60, content(moveset="capacity = 2")).play("H@0 L@1 S@2 D@3", until=4)
    assert b.lost == "L overflowed@3"
    assert [each.command for each in b.fighter.buffer.commands] == ["S", "D"]


def test_a_handle_follows_its_press():
    b = Bout(60).play("L@0", until=5)
    press = b.fighter.buffer.press("l")
    b.to(11)
    assert (press.outcome, press.reasons, press.stored) == (None, ("window",), True)
    assert (press.ttl, press.remaining) == (0.3, 0.2)
    b.to(14)
    assert press and (press.outcome, press.reasons, press.remaining) == ("started", (), 0)


def test_flushing_by_tag_leaves_the_others():
    b = Bout(60).play("H@0 L@1 D@2", until=3)
    assert b.fighter.buffer.flush("D") == 1
    assert [each.command for each in b.fighter.buffer.commands] == ["L"]


def test_despawning_ends_presses_and_closes_windows():
    b = Bout(60).play("L@0 L@5", until=7)
    b.world.despawn(b.fighter)
    assert (b.lost, b.windows("L1", "hit")[1]) == ("L flushed@7", ("closed", 7, "despawned"))
    assert b.fighter.buffer.press("L").reasons == ("despawned",)


def test_a_command_waits_on_its_target_too():
    more = '[abilities.Stab]\ntarget_requires = ["Stunned"]\ntasks = ["target.Health -= 5"]'
    b = Bout(60, content(more, '{ command = "S", to = "Stab" }', ("Stab",)))
    victim = b.world.spawn("fighter")
    b.play("H@0", (1, lambda a: a.buffer.press("S", target=victim)), until=9)
    victim.tags.add("Stunned")
    assert (b.starts, b.ends, victim["Health"]) == ("Heavy@0 Stab@9", "Heavy@9 Stab@9", 995)


def test_the_replaced_action_may_count_for_the_next_but_never_against_it():
    more = '[abilities.Lunge]\nrequires = ["Attacking"]\n[abilities.Rest]\nblocked_by = ["Close"]'
    routes = '{ command = "S", to = "Lunge" }, { command = "D", to = "Rest" }'
    pack = content(more, routes, ("Lunge", "Rest"))
    assert Bout(60, pack).play("H@0 S@1").starts == "Heavy@0 Lunge@1"
    b = Bout(60, pack).play((0, lambda a: a.tags.add("Close")), "H@0 D@1")
    assert (b.ends, b.lost) == ("Heavy@48", "D expired@19")
    assert b.windows("Heavy", "buffer") == [("opened", 0, None), ("closed", 48, "finished")]


def test_an_error_in_what_a_press_starts_leaves_no_trace_of_the_press():
    more = '[abilities.Bad]\ntasks = ["owner.Health = 1 / (owner.Stamina - 100)"]'
    b = Bout(60, content(more, '{ from = "Heavy", command = "S", to = "Bad" }', ("Bad",)))
    before = b.play("H@0", until=1).world.checksum()
    with pytest.raises(gas.GasError, match="division by zero"):
        b.fighter.buffer.press("S")
    assert (b.world.checksum(), b.fighter.buffer.action) == (before, "Heavy")


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda a: a.buffer.press("Stunned"), "unknown command 'Stunned'"),
        (lambda a: a.buffer.press("L", params={"sped": 2}), "did you mean 'speed'"),
        (lambda a: a.buffer.press("L", target=3), "must be an actor"),
        (lambda a: a.buffer.open_window("hitt"), "did you mean 'hit'"),
    ],
)
def test_a_mistaken_call_says_what_was_meant(call, message):
    with pytest.raises(gas.GasError, match=message):
        call(Bout(60).fighter)


def test_a_stopped_clock_holds_a_press_back_only_if_its_effect_blocks_the_ability(bout):
    pack = content('[effects.freeze]\nextends = "hit_stop"\nblocks = "L1"')
    assert bout(pack).play((0, applying("hit_stop", 30)), "L@1").starts == "L1@1"
    assert bout(pack).play((0, applying("freeze", 30)), "L@1").starts == "L1@30"


WAITS_FOR_TIME = """
commands.Go.ttl = 1
effects.bleed.duration = 2.5
abilities.rend = {{ {ability} }}
movesets.m.routes = [{{ from = "idle", command = "Go", to = "rend", if = "{route}" }}]
actors.unit = {{ abilities = ["rend"], effects = ["bleed"], moveset = "m" }}
"""


@pytest.mark.parametrize("saved", [False, True])
@pytest.mark.parametrize(
    "ability, route",
    [
        ('if = "now >= 0.5"', "true"),
        ("if = \"remaining(target, 'bleed') <= 2\"", "true"),
        ('vars = { t = "now" }, if = "t >= 0.495"', "true"),
        ("", "remaining(owner, 'bleed') <= 2"),
    ],
)
def test_a_press_that_waits_for_a_time_starts_on_the_first_frame_that_it_can(ability, route, saved):
    world = gas.World(gas.loads(WAITS_FOR_TIME.format(ability=ability, route=route)))
    world.spawn("unit").buffer.press("Go")
    world.tick(0.21)
    if saved:
        world = gas.World.from_data(world.to_data(), world.content)
    heard = []
    world.on_command(lambda change: heard.append((change.kind, change.time)))
    world.tick(2)
    assert heard == [("started", 0.5)]


@pytest.mark.parametrize(
    "ability, route",
    [
        ('if = "len(actors()) > 1"', "true"),
        ('interrupted_by = "len(actors()) < 2"', "true"),
        ('vars = { n = "len(actors())" }, if = "n > 1"', "true"),
        ("", "len(actors()) > 1"),
    ],
)
def test_a_press_that_waits_for_a_third_actor_starts_on_the_next_frame(ability, route):
    world = gas.World(gas.loads(WAITS_FOR_TIME.format(ability=ability, route=route)))
    world.spawn("unit").buffer.press("Go")
    heard = []
    world.on_command(lambda change: heard.append((change.kind, change.time)))
    world.tick(0.49)
    world.spawn("unit")
    world.tick(2)
    assert heard == [("started", 0.5)]
