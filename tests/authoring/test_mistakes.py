import pytest

import gas
from gas.authoring import check, check_packs
from gas.bundled import bundled_pack

BASE = """
[attribute_sets.Vitals]
Mana = { initial = 50, max = 50 }

[actors.hero]
attribute_sets = ["Vitals"]
abilities = ["act"]
"""
ACT = "[abilities.act]\n"
WET = '[tags]\n"State.Wet" = ""\n'
SOAK = 'tasks = [{ apply = "soak" }]\n[effects.soak]\nduration = 1\n'
PLAY = """tasks = [{ play = "swing" }]
[montages.swing]
length = 9
sections = [{ name = "Start", frames = [0, 5] }]
"""


def combo(accepted_from=19):
    return f"""
[commands."Key.Light"]
[commands."Key.Light.Air"]
[commands."Key.Button"]
[commands."Key.Tap"]
tap = "Key.Button"
time = 0.2

[abilities.act]
vars = {{ late = 1 }}
tasks = [{{ play = "swing" }}]

[montages.swing]
length = 30
windows = [
  {{ name = "buffer", frames = [{accepted_from}, 30], accepts = ["Key.Light"] }},
  {{ name = "combo", frames = [10, 20] }},
  {{ name = "hit", frames = ["late", 5] }},
]

[movesets.sword]
routes = [
  {{ from = "idle", command = "Key.Tap", to = "act" }},
  {{ from = "act", window = "combo", command = "Key.Light", to = "act" }},
]

[actors.fencer]
extends = "hero"
moveset = "sword"
"""


def warnings(rules, **options):
    report = check(gas.loads(BASE, rules), **options)
    assert report, report
    return [(each.code, each.as_json()["path"]) for each in report.warnings]


@pytest.mark.parametrize(
    "rules, path",
    [
        ("[effects.lost]\nduration = 1", "effects.lost"),
        ("[abilities.lost]", "abilities.lost"),
        ("[attribute_sets.Lost]\nLuck = 1", "attribute_sets.Lost"),
        ("[formulas.lost]\nvalue = 1", "formulas.lost"),
        ('[host.lost]\nreturns = "number"', "host.lost"),
        ("[curves.lost]\npoints = [[0, 1]]", "curves.lost"),
        ("[tables.lost]\na = 1", "tables.lost"),
        ("[clocks.lost]", "clocks.lost"),
        ('[tags]\nLost = ""', "tags.Lost"),
    ],
)
def test_a_definition_that_nothing_uses(rules, path):
    assert warnings(ACT + rules) == [("unused", path)]


@pytest.mark.parametrize(
    "rules, code, path",
    [
        (ACT + "vars = { heat = 1 }", "unread", "abilities.act.vars.heat"),
        (WET + ACT + 'requires = ["State.Wet"]', "never-granted", "abilities.act.requires"),
        (
            WET + ACT + 'target_requires = { any = ["State.Wet"] }',
            "never-granted",
            "abilities.act.target_requires",
        ),
        (
            WET + ACT + 'blocked_by = ["State.Wet"]\n' + SOAK + 'tags = ["State.Wet"]',
            "never-granted",
            "abilities.act.blocked_by",
        ),
        (ACT + "[events.Bang]", "never-emitted", "events.Bang"),
        (
            WET + ACT + 'tasks = [{ wait = { event = "State.Wet" } }]',
            "never-emitted",
            "abilities.act.tasks[0].wait.event",
        ),
        (ACT + "cost = { Mana = 60 }", "unusable", "actors.hero.abilities[0]"),
        (
            ACT + SOAK + "period = 2\non_tick = ['owner.Mana = 1']",
            "dead-end",
            "effects.soak.period",
        ),
        (
            WET + ACT + SOAK + 'grants = ["State.Wet"]\nends_when = ["State"]',
            "dead-end",
            "effects.soak.ends_when",
        ),
        (
            WET + ACT + 'grants = ["State.Wet"]\ninterrupted_by = ["State.Wet"]',
            "dead-end",
            "abilities.act.interrupted_by",
        ),
        (ACT + "vars = { n = 1 }\ntasks = ['m = n - 1']", "unread", "abilities.act.tasks[0]"),
        (ACT + "vars = { n = 1 }\ntasks = ['n += 1']", "unread", "abilities.act.vars.n"),
        (
            ACT + PLAY + 'notifies = [{ name = "step", frame = 7 }]',
            "dead-end",
            "montages.swing.notifies[0]",
        ),
        (
            ACT + PLAY + 'windows = [{ name = "hit", frames = [5, 8] }]',
            "dead-end",
            "montages.swing.windows[0]",
        ),
        (
            ACT + 'tasks = [{ emit = "Bang" }]\n'
            'triggers = [{ after = "Bang", do = ["event.size *= 2"] }]\n'
            "[events.Bang]\nvars = { size = 1 }",
            "dead-end",
            "abilities.act.triggers[0].do[0]",
        ),
        (combo(accepted_from=20), "dead-end", "movesets.sword.routes[1].window"),
        (combo() + '[commands."Key.Lost"]', "unused", 'commands."Key.Lost"'),
        (combo() + "[montages.lost]\nlength = 5", "unused", "montages.lost"),
        (
            ACT + "[abilities.lost]\n[scenarios.s]\nactors = ['hero']\n"
            "steps = [{ activate = 'lost', expect = 'hero.Mana == 50' }]",
            "unused",
            "abilities.lost",
        ),
    ],
)
def test_a_likely_mistake(rules, code, path):
    assert warnings(rules) == [(code, path)]
    assert warnings(rules, ignore=[code]) == []


@pytest.mark.parametrize(
    "rules",
    [
        combo(),
        ACT + SOAK + "period = 2\npartial_tick = true\non_tick = ['owner.Mana = 1']",
        WET + ACT + 'requires = ["State"]\n' + SOAK + 'grants = ["State.Wet"]',
        WET + ACT + 'requires = { none = ["State.Wet"] }',
        WET + ACT + 'blocked_by = ["State.Wet"]',
        WET + ACT + "if = \"has(owner, 'state.wet')\"",
        ACT + 'extends = "base"\ncooldown = "rest"\n[abilities.base]\nvars = { rest = 1 }',
        ACT + 'cooldown = "slow(2)"\n[formulas.slow]\nparams = ["x"]\nvalue = "x"',
        ACT + 'tasks = [{ wait = { event = "Gas.Ability.Started" } }]',
        ACT + 'tasks = [{ emit = "Bang.Big" }]\n[events.Bang]\n[events."Bang.Big"]',
        ACT
        + "[effects.potion]\nduration = 1\n[scenarios.drink]\nactors = ['hero']\n"
        + "steps = [{ apply = 'potion', expect = 'hero.Mana == 50' }]",
    ],
)
def test_what_is_no_mistake(rules):
    assert warnings(rules) == []


@pytest.mark.parametrize("name", ["arena", "recipes", "starter"])
def test_the_bundled_packs_raise_no_alarm(name):
    report = check_packs(bundled_pack(name))
    assert not report.errors and not report.warnings, str(report)


def test_a_trigger_that_tests_its_holder_for_the_tag_of_an_ability():
    def warnings(condition):
        trigger = {"after": "Gas.Ability.Started", "if": condition, "do": [{"remove": "this"}]}
        pack = {
            "tags": {"Card.Attack": ""},
            "abilities": {"strike": {"tags": ["Card.Attack"]}},
            "effects": {"relic": {"duration": 1, "triggers": [trigger]}},
        }
        found = check(pack).warnings
        return [each.problem.message for each in found if each.code == "never-granted"]

    assert warnings("Card") == [
        "this tests the holder, and nothing grants 'Card'; "
        "to test the event, write \"'Card' in event.tags\""
    ]
    assert warnings("'Card' in event.tags") == []
