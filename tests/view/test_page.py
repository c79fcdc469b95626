"""The page of a finished fight, in Chromium."""

import pytest
from selenium.webdriver import Keys

import gas
from gas.view.capture import Capture
from gas.view.feed import Feed
from gas.view.page import page
from gas.view.sources import scenario_feed
from tests.view.fights import RULES, line_of, new_world, play

HERO, ORC = 1, 2


def saved(feed, folder):
    (folder / "fight.html").write_text(page(feed), "utf-8")
    return folder / "fight.html"


@pytest.fixture(scope="module")
def fight(tmp_path_factory):
    """Its page, and what `explain` said in a second world that had no viewer."""
    folder = tmp_path_factory.mktemp("fight")
    world, hero, orc = new_world(folder)
    capture = Capture(world)
    list(play(world))
    world, hero, orc = new_world(folder)
    trace, said = world.trace(), {}
    for time in play(world):
        if time == 0.5:
            said["power"] = str(hero.explain("Power"))
        elif time == 1.25:
            said["hit"] = str(orc.explain("Event.Hit"))
        elif time == 2.5:
            said["press"] = hero.explain("Command.Light").text(fps=60)
            said["burn"] = str(orc.explain("burn"))
    assert trace
    return saved(Feed(capture, "A fight"), folder), said


@pytest.fixture
def shown(fight, reader):
    return reader.open(fight[0])


def test_each_actor_has_rows_for_what_it_did_and_had(shown):
    assert shown.rows(HERO) == [
        *("Health", "Command.Light", "abilities", "combo", "hit"),
        *("might", "ring", "ignite"),
    ]
    assert shown.rows(ORC) == [
        *("Health", "hits", "abilities", "burn", "State.Burning", "State.Wet", "events"),
    ]
    opacity = [shown.colour(time, ORC, "burn")[3] for time in (2.25, 3.25, 5.25, 5.75)]
    assert opacity[0] == opacity[3] == 0 < opacity[2] < opacity[1]  # Inhibited, it is fainter.
    started, expired = (shown.colour(time, HERO, "Command.Light") for time in (1.0, 1.35))
    assert started[1] > started[0] and expired[0] > expired[1]  # Green, and then red.


def test_scrubbing_shows_each_actor_as_it_was(shown):
    shown.drag(0, 1.35)
    assert shown.text("#moment") == "1.350 s · 81f"
    assert shown.state(HERO) == [
        *("Health = 200", "Power = 15", "jab = on orc#2"),
        "Command.Light = 0.1 s left, window: combo is not open",
        *("finger: ring = ", "might = 1.15 s left"),
    ]
    assert shown.click(4.5).state(ORC) == [
        *("Health = 144", "Power = 10"),
        *("burn = 2 stacks, 1 s left, from hero#1, inhibited", "State.Wet = "),
    ]
    assert "ignite = 2 s left" in shown.state(HERO)


def test_the_keys_step_by_frame_and_by_event(shown):
    shown.click(1.2).keys(Keys.LEFT)
    assert (shown.text("#moment"), shown.state(ORC)[0]) == ("1.183 s · 71f", "Health = 200")
    shown.keys(Keys.RIGHT)
    assert (shown.text("#moment"), shown.state(ORC)[0]) == ("1.200 s · 72f", "Health = 170")
    assert shown.keys(Keys.RIGHT, shift=True).text("#moment") == "1.250 s · 75f"
    assert shown.keys(Keys.END).text("#moment") == "6.000 s · 360f"
    assert shown.keys(Keys.LEFT, shift=True).text("#moment") == "5.500 s · 330f"
    assert shown.keys(Keys.HOME, Keys.LEFT).text("#moment") == "0.000 s · 0f"


def test_it_zooms_to_single_frames_and_pans(shown):
    whole = shown.range
    start, end = shown.click(3).keys("+" * 12).range
    assert start < 3 < end and end - start == pytest.approx(4 / 60)
    moved = shown.drag(3, 3 - 1 / 60, HERO, "might").range
    assert moved[0] - start == pytest.approx(1 / 60, rel=0.02)
    assert shown.keys("0").range == whole


def test_a_hit_has_its_chain_from_press_to_health_and_the_values_behind_it(shown, fight):
    shown.click(1.2, ORC, "hits")
    assert shown.texts(".chain :is(.name, h2)") == [
        "hero#1 presses Command.Light: started jab",
        "hero#1 uses jab on orc#2 (finished)",
        "jab hits orc#2 for 30",
    ]
    assert shown.explanations(".own") == [fight[1]["hit"]]
    assert shown.explanations(".read[open]") == [fight[1]["power"]]
    places = shown.texts(".rule summary", " ")
    assert f"effects.cut rules.toml:{line_of('[effects.cut]')}" in places
    assert f"effects.might rules.toml:{line_of('[effects.might]')}" in places


def test_a_tick_leads_back_to_the_ability_that_applied_its_effect(shown, fight):
    shown.click(3.5, ORC, "hits")
    assert shown.texts(".chain :is(.name, h2)") == [
        "hero#1 uses ignite on orc#2 (finished)",
        "burn on orc#2 (expired)",
        "ignite hits orc#2 for 6",
    ]
    assert shown.explanations(".effect") == [fight[1]["burn"]]


def test_an_expired_press_has_its_reason_and_the_window_that_it_missed(shown, fight):
    shown.click(1.3, HERO, "Command.Light")
    assert shown.text("h2") == "hero#1 presses Command.Light: expired"
    assert shown.explanations(".own") == [fight[1]["press"]]
    assert "90f  window combo of jab opened" in fight[1]["press"]
    assert {"commands.Command.Light", "montages.jab"} < {*shown.texts(".rule .name")}


def test_a_press_that_came_after_the_combo_says_how_late_it_was(shown):
    shown.click(3, HERO, "Command.Light")
    assert shown.texts(".chain .link", ": ") == [
        "hero#1 uses jab on orc#2 (finished): ended 60f earlier"
    ]


def test_a_hit_lists_the_rule_of_a_trigger_that_changed_it(reader, tmp_path):
    shield = """
    [effects.shield]
    duration = 9
    triggers = [{ before = "Event.Hit", do = ["event.amount -= owner.Power"] }]
    """
    world = gas.World(gas.loads(RULES, shield))
    hero, orc = world.spawn("hero"), world.spawn("orc")
    capture = Capture(world)
    orc.apply_effect("shield")
    hero.activate("jab", orc)
    world.tick(1)
    reader.open(saved(Feed(capture, "Shield"), tmp_path)).keys("n")
    assert "trigger of shield before Event.Hit (amount 20 -> 10)" in reader.explanations(".own")[0]
    assert "effects.shield" in reader.texts(".rule .name")
    assert "Power of orc#2" in reader.texts(".read .name")


def test_a_value_has_its_modifiers_in_the_state_and_on_its_graph(shown, fight):
    shown.click(2).choose('.card[data-actor="1"] .fact[name$="Power"]')
    assert shown.explanations(".own") == [fight[1]["power"]]
    shown.choose("#menu summary").choose('#graphs [name="Power"]').choose('#kinds [name="window"]')
    assert shown.rows(HERO)[:5] == ["Health", "Power", "Command.Light", "abilities", "might"]
    assert shown.click(2.75, HERO, "Power").text("h2") == "Power of hero#1 is 10"


def test_the_keys_alone_reach_an_explanation(shown, fight):
    shown.keys(Keys.DOWN * 3, "nn")
    assert shown.explanations(".own") == [fight[1]["press"]]
    assert shown.keys(Keys.DOWN, Keys.ENTER).text("h2") == "hero#1 uses jab on orc#2 (finished)"
    assert shown.keys(Keys.UP * 3, Keys.ENTER).rows(HERO) == []


def test_filters_by_actor_name_and_tag(shown):
    assert shown.filter("actor", "orc").texts(".label.actor .name") == ["orc#2"]
    shown.filter("actor", "").filter("name", "might, mend")
    assert (shown.rows(HERO), shown.rows(ORC)) == (
        ["Health", "might"],
        ["Health", "hits", "abilities"],
    )
    assert shown.colour(1.2, ORC, "hits")[3] == 0 < shown.colour(5, ORC, "hits")[3]
    shown.filter("name", "").filter("tag", "damage")
    assert (shown.rows(HERO), shown.rows(ORC)) == ([], ["Health", "hits", "burn"])


def test_totals_are_by_ability_over_the_selected_stretch(shown):
    def totals():
        return shown.texts(".totals tbody tr", " ")

    shown.choose('[data-tab="totals"]')
    assert totals() == ["jabhero#1 50 2 8.3", "ignitehero#1 6 1 1", "mendorc#2 7 1 1.2"]
    shown.drag(2, 4, HERO, "might", shift=True)
    assert totals() == ["jabhero#1 20 1 10", "ignitehero#1 6 1 3"]
    shown.click(3.25).keys("]")
    assert totals() == ["jabhero#1 20 1 16"]
    assert shown.choose(".totals .link").text("h2") == "jab hits orc#2 for 20"


def test_a_failing_scenario_opens_at_its_failure(reader, tmp_path):
    scenario = """
    [scenarios.wrong]
    actors = { knight = "hero", foe = "orc" }
    steps = [
      { press = "Command.Light", by = "knight", target = "foe" },
      { at = 0.5, expect = "foe.Health == 190" },
      { at = 2, expect = "foe.Health == 180" },
    ]
    """
    reader.open(saved(scenario_feed(gas.loads(RULES, scenario), "wrong"), tmp_path))
    assert (reader.text("#title"), reader.text("#moment")) == ("wrong: failed", "0.500 s · 30f")
    assert "foe.Health expected: 190 actual: 180" in reader.text("#banner")
    assert "actual:   180" in reader.explanations()[0] and reader.state(2)[0] == "Health = 180"


def test_a_game_of_turns_is_laid_out_by_event(reader, tmp_path):
    turns = """
    clocks.turn = {}
    effects.poison = { duration = 3, clock = "turn" }
    """
    world = gas.World(gas.loads(RULES, turns))
    orc = world.spawn("orc")
    capture = Capture(world)
    orc.apply_effect("poison")
    orc.advance_clock("turn")
    orc.advance_clock("turn")
    reader.open(saved(Feed(capture, "Turns"), tmp_path))
    assert reader.text("#moment") == "event 4"
    assert reader.state(1)[2:] == ["poison = 1 turn left", "turn = 2"]
    assert reader.keys(Keys.LEFT).state(1)[2:] == ["poison = 2 turn left", "turn = 1"]


def test_a_bar_is_not_cut_where_nothing_about_it_changed(reader, tmp_path):
    world = gas.World(gas.loads(RULES))
    orc = world.spawn("orc")
    capture = Capture(world)
    orc.apply_effect("might")
    world.tick(0.7)
    orc.equip("finger", ["ring"])
    world.tick(0.3)
    reader.open(saved(Feed(capture, "Ring"), tmp_path))
    pixels = {tuple(reader.colour(0.7 + step / 1000, 1, "might")) for step in range(-3, 4)}
    assert min(each[3] for each in pixels) > 100


def test_a_crowd_starts_folded_and_only_the_rows_in_sight_exist(reader, tmp_path):
    world = gas.World(gas.loads(RULES))
    for _ in range(300):
        world.spawn("orc")
    reader.open(saved(Feed(Capture(world), "Crowd"), tmp_path))
    assert len(reader.texts(".label")) == len(reader.texts(".label.folded")) < 30
    reader.driver.execute_script("document.getElementById('scroller').scrollTop = 1e6")
    assert reader.settle().settle().texts(".label .name")[-1] == "orc#300"
    assert reader.filter("actor", "orc#3").texts(".label .name") == ["orc#3", "Health"]


def test_a_packs_words_stay_text(reader, tmp_path):
    markup = "</script><img src=x onerror=document.title='run'><b>$style</b>"
    effects = f'effects.__proto__ = {{ duration = 1, description = "{markup}" }}'
    world = gas.World(gas.loads(RULES, effects))
    orc = world.spawn("orc")
    capture = Capture(world)
    orc.equip(markup, ["ring"])
    orc.apply_effect("__proto__")
    capture.note(markup, "error")
    world.tick(2)
    reader.open(saved(Feed(capture, markup, names={1: markup}), tmp_path))
    for selector in ("#title", "#banner", ".label.actor .name", ".note .explanation"):
        assert reader.text(selector) == markup
    assert f"{markup}: ring = " in reader.state(1)
    assert reader.filter("name", "proto").click(0.5, 1, "__proto__").text(".rule p") == markup
    assert reader.texts("img, b") == []
