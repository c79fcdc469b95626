"""Auras keep an effect on whoever is inside, and never poll."""

import pytest

import gas
from gas import replay
from tests.engine.twins import play_twins
from tests.scene import content, effect, scene

NEAR = '[host.near]\nparams = ["actor", "radius"]\nreturns = "actors"\n'
ASKING = 'to = "near(owner, owner.Power)"'


def rules(aura="", buff="", duration='"infinite"'):
    return (
        NEAR
        + effect(
            "buff", 'add = "size * level"', duration=duration, more='params = ["size"]\n' + buff
        )
        + '[effects.aura]\nduration = "infinite"\nactive_while = { none = ["Stunned"] }\n'
        + f'[effects.aura.aura]\napply = "buff"\nparams = {{ size = "owner.Vigor" }}\n{aura}\n'
    )


def party(*arguments, host=None, **options):
    world, bearer = scene(rules(*arguments, **options), host=host)
    return world, bearer, world.spawn("unit"), world.spawn("unit")


def test_the_game_says_who_entered_and_left():
    world, bearer, a, b = party()
    aura = bearer.apply_effect("aura")
    aura.enter(a, b, a)
    aura.leave(b, bearer)
    assert (a["X"], b["X"]) == (5, 0)
    assert "inside its aura: unit#2" in str(bearer.explain("aura"))
    bearer.remove_effect(aura)
    aura.enter(b)
    assert (a["X"], b["X"]) == (0, 0)


def test_it_follows_its_bearers_values_level_and_inhibition():
    world, bearer, a, _ = party()
    aura = bearer.apply_effect("aura")
    aura.enter(a)
    [buff] = a.effects
    bearer.set_base("Vigor", 7)
    aura.set_level(2)
    assert (a["X"], buff.active) == (14, True)
    bearer.tags.add("Stunned")
    assert a["X"] == 0
    bearer.tags.remove("Stunned")
    assert a["X"] == 14


def test_a_host_function_is_asked_only_when_the_game_says_or_its_arguments_change():
    inside, asked = [], []

    def near(actor, radius):
        asked.append(radius)
        return inside

    world, bearer, a, b = party(ASKING, host={"near": near})
    inside.append(a)
    bearer.apply_effect("aura")
    inside[:] = [b]
    world.tick(100)
    bearer.set_base("Vigor", 6)
    assert (a["X"], b["X"], asked) == (6, 0, [5])
    world.host_changed("near")
    assert (a["X"], b["X"]) == (0, 6)
    a.host_changed("near")
    bearer.host_changed("near")
    bearer.set_base("Power", 9)
    assert asked == [5, 5, 5, 9]


@pytest.mark.parametrize("host", ["from the start", "after a reload", None])
def test_a_replay_knows_whether_the_game_or_the_default_said_who_is_inside(host, tmp_path):
    text = rules(ASKING).replace('"actors"\n', '"actors"\ndefault = "[actor]"\n')
    everyone = {"near": lambda actor, radius: list(actor.world)}
    world, bearer = scene(text, host=everyone if host == "from the start" else None)
    other = world.spawn("unit")
    bearer.apply_effect("aura")
    with replay.record(world, tmp_path / "aura.replay"):
        if host == "after a reload":
            world.reload(world.content, everyone)
            world.host_changed("near")
        bearer.set_base("Vigor", 7)
    assert (bearer["X"], other["X"]) == (7, 7 if host else 0)
    assert replay.Replay(tmp_path / "aura.replay").play() is None


@pytest.mark.parametrize("to", ["actors('Team')", "near(owner, 1)"])
def test_a_formula_or_a_missing_host_functions_default_is_followed_live(to):
    text = rules(f'to = "{to}"').replace('"actors"\n', '"actors"\ndefault = "actors(\'Team\')"\n')
    world, bearer = scene(text)
    bearer.apply_effect("aura")
    late = world.spawn("unit")
    late.tags.add("Team")
    assert late["X"] == 5
    late.tags.remove("Team")
    assert late["X"] == 0


def test_its_test_is_live_for_each_actor():
    world, bearer, a, _ = party('if = "target.Health < 50"')
    bearer.apply_effect("aura").enter(a)
    assert a["X"] == 0
    a.set_base("Health", 10)
    assert a["X"] == 5


def test_a_dispelled_or_refused_effect_comes_back_when_it_can():
    world, bearer, a, _ = party(
        buff=effect("ward", duration=3, more='removes = "buff"\nimmune_to = "buff"')
    )
    bearer.apply_effect("aura").enter(a)
    refusals = []
    world.on_refusal(refusals.append)
    a.remove_effect("buff")
    assert a["X"] == 5
    a.apply_effect("ward")
    assert a["X"] == 0
    world.tick(3)
    assert (a["X"], refusals) == (5, [])


def test_a_timed_effect_lingers_and_is_taken_back_on_return():
    world, bearer, a, _ = party(duration=0.5)
    aura = bearer.apply_effect("aura")
    aura.enter(a)
    [buff] = a.effects
    world.tick(10)
    aura.leave(a)
    world.tick(0.25)
    assert buff.remaining == 0.25
    aura.enter(a)
    world.tick(10)
    assert a.effects == (buff,)
    world.despawn(bearer)
    world.tick(0.49)
    assert a["X"] == 5
    world.tick(0.01)
    assert a["X"] == 0


def test_a_ground_area_ticks_for_its_caster_and_forgets_the_dead():
    world, caster, area, foe = party(buff='period = 1\non_tick = ["source.Gold += 1"]')
    fire = area.apply_effect("aura", source=caster)
    fire.enter(foe)
    world.tick(2)
    world.despawn(foe)
    world.tick(2)
    assert caster["Gold"] == 2 and "nobody" in str(area.explain("aura"))


def test_auras_hold_across_saves_snapshots_and_replays(tmp_path):
    def near(actor, radius):
        return [each for each in actor.world.actors if each["Gold"] > 0]

    steps = [
        lambda world: (world[2].set_base("Gold", 1), world[1].apply_effect("aura")),
        lambda world: (world[3].set_base("Gold", 1), world[3].tags.add("Wet"), world.tick(9)),
        lambda world: (world[2].set_base("Gold", 0), world.host_changed("near")),
        lambda world: (world.tick(0.5), world[3].tags.remove("Wet")),
        lambda world: world[1].set_base("Vigor", 2),
    ]
    text = rules(ASKING, 'blocked_by = ["Wet"]', duration=1)
    world = play_twins(text, steps, tmp_path, host={"near": near})
    assert (world[2]["X"], world[3]["X"]) == (5, 2)


def test_an_actor_who_travels_leaves_the_aura_and_a_patch_can_take_one_away():
    world, bearer, a, _ = party(duration=1)
    bearer.apply_effect("aura").enter(a)
    for traveller in (a, bearer):
        abroad = gas.World(world.content)
        arrived = abroad.import_actor(world.export_actor(traveller))
        abroad.tick(1)
        assert arrived["X"] == 0
    world.reload(content(rules(duration=1).partition("[effects.aura.aura]")[0]))
    world.tick(1)
    assert a["X"] == 0


@pytest.mark.parametrize(
    "text, message",
    [
        (rules(duration=None), "needs a lasting effect"),
        (rules(buff="stacking = {}"), "`strongest` in place of `stacking`"),
        (rules('to = "first(near(owner, 1))"'), "just that call"),
        (rules('to = "owner"'), "expected a list"),
        (rules('if = "chance(0.5)"'), "this is live"),
    ],
    ids=range(5),
)
def test_a_misuse_is_a_load_error(text, message):
    with pytest.raises(gas.ContentError, match=message):
        content(text)


def test_a_mistaken_call_names_the_fix():
    world, bearer, a, _ = party(ASKING, host={"near": lambda *_: []})
    with pytest.raises(gas.GasError, match=r"host_changed\('near'\)"):
        bearer.apply_effect("aura").enter(a)
    with pytest.raises(gas.GasError, match="has no `aura`"):
        a.apply_effect("buff", params={"size": 1}).leave(a)
    with pytest.raises(gas.GasError, match="near"):
        world.host_changed("naer")


def test_an_effect_that_is_about_to_be_unbound_cannot_be_copied_to_last_for_ever():
    pass_on = 'on_end = [{ copy = "buff", on = "source", to = "owner" }]'
    _, bearer, a, _ = party(buff=pass_on)
    aura = bearer.apply_effect("aura")
    aura.enter(a)
    aura.enter(bearer)
    bearer.remove_effect(aura)
    assert not a.effects and not bearer.effects


def test_what_an_aura_gives_back_as_the_operation_settles_costs_no_health():
    _, unit = scene(
        effect("frail", "add = -20", attribute="MaxHealth")
        + effect("sickly", "add = -20", attribute="MaxHealth", more='grants = ["Wet"]')
        + """
        [effects.fumes]
        duration = "infinite"
        aura = { apply = "frail", to = "[owner]", if = { none = ["Wet"] } }
        """
    )
    unit.apply_effect("fumes")
    unit.apply_effect("sickly")
    assert (unit["Health"], unit["MaxHealth"]) == (80, 80)


def test_a_new_aura_reads_values_that_count_what_its_own_effect_grants():
    _, unit = scene(
        effect("wet_power", 'add = 7, if = ["Wet"]', attribute="Power")
        + effect("buff", 'add = "size"', more='vars = { size = "source.Power" }')
        + """
        [effects.rain]
        duration = "infinite"
        grants = ["Wet"]
        aura = { apply = "buff", to = "[owner]" }
        """
    )
    unit.apply_effect("wet_power")
    unit.apply_effect("rain")
    assert unit["X"] == 12


def test_an_aura_that_ends_while_it_changes_its_source_applies_nothing_more():
    world, unit = scene(
        """
        [effects]
        banner = { duration = 9, stacking = {}, aura = { apply = "rally", to = "[owner]" } }
        rally.duration = "infinite"
        rally.on_apply = ["owner.X += 1"]
        rally.on_end = [{ remove = "banner" }]
        """
    )
    unit.apply_effect("banner")
    unit.apply_effect("banner", source=world.spawn("unit"))
    assert (unit["X"], unit.effects) == (1, ())


@pytest.mark.parametrize(
    "level, levels",
    [("", (2, 2)), ('level = "level + 2"', (4, 4)), ('level = "owner.Vigor"', (6, 8))],
)
def test_level_modifiers_count_once_for_the_effect_that_it_gives(level, levels):
    mastery = '[effects.mastery]\nduration = "infinite"\n'
    mastery += 'modifiers = [{ of = ["aura", "buff"], stat = "level", add = 1 }]\n'
    world, bearer, a, _ = party(f"{level}\n{mastery}")
    bearer.apply_effect("mastery")
    bearer.apply_effect("aura").enter(a)
    first = a.effects[0].level
    bearer.set_base("Vigor", 7)
    assert (first, a.effects[0].level) == levels


def test_an_aura_that_its_effect_starts_gets_an_instance_of_its_own():
    trail = {"duration": 1, "on_apply": [{"apply": "echo"}]}
    aura = {"duration": 5, "stacking": {}, "aura": {"apply": "trail", "to": "[owner]"}}
    pack = {"effects": {"trail": trail, "song": aura, "echo": aura}, "actors": {"bard": {}}}
    bard = gas.World(gas.load(pack)).spawn("bard")
    bard.apply_effect("song")
    assert [each.name for each in bard.effects] == ["song", "trail", "echo", "trail"]


def test_an_aura_that_was_refused_takes_up_the_effect_that_another_lets_go_of():
    ward = '[effects.ward]\nduration = "infinite"\nimmune_to = "buff"\n'
    world, bearer = scene(rules(duration=1) + ward)
    ally = world.spawn("unit")
    first, second = bearer.apply_effect("aura"), bearer.apply_effect("aura")
    first.enter(ally)
    ally.apply_effect("ward")
    second.enter(ally)
    first.leave(ally)
    world.tick(5)
    assert [each.name for each in ally.effects] == ["buff", "ward"]
