from pathlib import Path

import pytest

import gas

RULES = """
[tags]
"State.Burning" = ""
"State.Stunned" = ""
"Cue.Burn" = ""

[host]
distance = { params = ["a", "b"], returns = "number" }

[attribute_sets.Vitals]
Health = { initial = 200, min = 0 }
Armor = 0

[formulas.mitigate]
params = ["raw", "armor"]
value = "raw * 100 / (100 + armor)"

[events."Event.Damage"]
params = ["amount"]
do = ["target.Health -= mitigate(event.amount, target.Armor)"]

[effects.burn]
duration = 6
period = 2
blocked_by = ["State.Stunned"]
grants = ["State.Burning"]
cues = ["Cue.Burn"]
on_tick = [{ emit = "Event.Damage", params = { amount = 10 } }]

[abilities.strike]
cooldown = 1
tasks = [{ emit = "Event.Damage", params = { amount = "100 if chance(0.2) else 50" } }]

[abilities.ignite]
if = "distance(source, target) < 5"
tasks = [{ apply = "burn" }]

[actors.mage]
attribute_sets = ["Vitals"]
abilities = ["strike", "ignite"]

[actors.ogre]
attribute_sets = ["Vitals"]
attributes = { Armor = 25 }
"""


@pytest.fixture(scope="session")
def rules():
    return RULES


@pytest.fixture(scope="session")
def gas_content():
    return gas.loads(RULES)


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes files into an empty folder, which becomes the current one."""
    monkeypatch.chdir(tmp_path)

    def write(files):
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text)

    return write
