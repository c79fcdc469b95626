"""Asking what would happen, without changing anything."""

import gettext
import io
from contextlib import nullcontext

import pytest
from babel.messages import mofile, pofile

import gas
from gas import replay
from tests.builds.cases import RULES, begin


def ask(world, hero, foe):
    hero.ability("slash", target=foe)
    hero.tooltip("slash")
    world.evaluate("roll('2d6')", source=hero)
    with world.preview():
        hero.activate("slash", target=foe)
        world.tick(1)


def test_asking_leaves_the_checksum_the_dice_and_the_trace_as_they_were(play):
    begin(play)
    before, twin = play.world.checksum(), gas.World.from_data(
        play.world.to_data(), gas.loads(RULES)
    )
    trace = play.world.trace()
    ask(play.world, play.hero, play.foe)
    assert play.world.checksum() == before and list(trace) == []
    for _ in range(3):
        play.cast("slash", "foe")
        twin[play.hero.id].activate("slash", target=twin[play.foe.id])
        assert play.foe["Health"] == twin[play.foe.id]["Health"]


def test_asking_leaves_a_recording_as_it_was(tmp_path):
    world = gas.World(gas.loads(RULES))
    recording = replay.record(world)
    hero, foe = world.spawn("unit"), world.spawn("unit")
    recording.save(tmp_path / "before")
    ask(world, hero, foe)
    recording.save(tmp_path / "after")
    assert (tmp_path / "before").read_bytes() == (tmp_path / "after").read_bytes()


@pytest.mark.parametrize("fails", [False, True])
def test_a_previewed_hit_is_seen_inside_and_by_nobody_outside(play, fails):
    begin(play)
    heard = []
    play.foe.on_attribute("Health", heard.append)
    play.world.on_cue("Cue.Hit", heard.append)
    with pytest.raises(KeyError) if fails else nullcontext(), play.world.preview() as happened:
        play.hero.activate("smite", target=play.foe)
        assert play.foe["Health"] == 70
        if fails:
            raise KeyError
    play.pause()
    assert (play.foe["Health"], heard) == (100, [])
    assert [(each.old, each.new) for each in happened.of(gas.AttributeChange)] == [(100, 70)]


def test_dice_read_as_a_range_and_preview_as_their_mean(play):
    begin(play)
    assert play.hero.tooltip("slash") == "Deals 12–22"
    with play.world.preview(rolls="mean"):
        play.hero.activate("slash", target=play.foe)
        assert play.foe["Health"] == 100 - 17


def test_a_preview_that_ticks_gives_a_burns_total(play):
    begin(play)
    with play.world.preview():
        play.foe.apply_effect("burn", source=play.hero)
        play.world.tick(6)
        total = 100 - play.foe["Health"]
    play.pause()
    assert (total, play.world.now, play.foe["Health"]) == (15, 0, 100)


def translator(text):
    source = f'msgid "Deals {{damage}} damage at rank {{level}}."\nmsgstr "{text}"\n'
    compiled = io.BytesIO()
    mofile.write_mo(compiled, pofile.read_po(io.StringIO(source)))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled).gettext


def test_a_translation_may_reorder_the_fields(play):
    begin(play)
    german = translator("Auf Rang {level}: {damage} Schaden.")
    assert play.hero.tooltip("smite", translate=german) == "Auf Rang 1: 30 Schaden."


def test_a_translation_with_a_formula_of_its_own_is_refused_and_runs_nothing():
    asked = []
    content = gas.loads(RULES, '[host.spy]\nreturns = "number"')
    hero = gas.World(content, host={"spy": lambda: asked.append(1)}).spawn("unit")
    with pytest.raises(gas.GasError, match="spy"):
        hero.tooltip("smite", translate=translator("{damage} {spy()}"))
    assert asked == []


def test_a_refusals_reasons_have_fields(play):
    begin(play)
    play.hero.set_base("Mana", 50)
    play.cast("fireball", "foe")
    play.tick(4)
    cooldown, cost = play.cast("fireball", "foe").reasons
    assert (cost.attribute, cost.needed, cost.have, cooldown.remaining) == ("Mana", 30, 20, 6)


def test_a_run_has_the_times_for_a_cast_bar(play):
    begin(play)
    play.cast("chant")
    play.tick(0.2)
    (run,) = play.hero.running
    assert (run.elapsed, run.remaining) == (0.2, 0.3)


@pytest.mark.parametrize("fails, maximum", [(False, 160), (True, 150)])
def test_swapping_a_buff_in_a_batch_costs_no_health_and_is_undone_whole(play, fails, maximum):
    begin(play)
    play.hero.apply_effect("ring", params={"amount": 50})
    play.hero.set_base("Health", 150)
    play.pause()
    with pytest.raises(KeyError) if fails else nullcontext(), play.world.batch():
        play.hero.remove_effect("ring")
        play.hero.apply_effect("ring", params={"amount": 60})
        if fails:
            raise KeyError
    play.pause()
    assert (play.hero["Health"], play.hero["MaxHealth"]) == (150, maximum)
