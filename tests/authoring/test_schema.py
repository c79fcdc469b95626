import json
import tomllib
from pathlib import Path

import pytest
from jsonschema import Draft7Validator

from gas.authoring import json_schema
from gas.bundled import bundled_pack

SCHEMA = json_schema()
VALIDATOR = Draft7Validator(SCHEMA)


def errors(text):
    return [each.message for each in VALIDATOR.iter_errors(tomllib.loads(text))]


def test_it_is_a_schema():
    Draft7Validator.check_schema(SCHEMA)


def test_no_reference_is_wrapped_in_all_of_where_taplo_would_hang():
    text = json.dumps(SCHEMA)
    assert '"$ref"' in text and '"allOf"' not in text


@pytest.mark.parametrize("pack", ["arena", "recipes", "starter"])
def test_every_bundled_file_fits_it(pack):
    files = sorted(bundled_pack(pack).rglob("*.toml"))
    misfits = {file: found for file in files if (found := errors(file.read_text("utf-8")))}
    assert files and misfits == {}


def test_every_key_has_a_description():
    tables = [each for each in SCHEMA["definitions"].values() if "properties" in each]
    keys = [pair for table in tables for pair in table["properties"].items()]
    assert len(keys) > 200
    assert [name for name, each in keys if not each.get("description")] == []


@pytest.mark.parametrize(
    "text",
    [
        "[efects.burn]",
        "[effects.burn]\nduraton = 1",
        "[effects.burn]\ngrants = 'State.Burning'",
        "[effects.burn]\nstacking = { expire = 'some' }",
        "[effects.burn]\nmodifiers = [{ add = 1 }]",
        "[abilities.a]\ntasks = [{ aply = 'burn' }]",
        "[abilities.a]\ntasks = [{ apply = 'burn', wait = 1 }]",
        "[abilities.a]\ncooldown = { charges = 2 }",
        "[formulas.f]\nparams = []",
        "[montages.m]\nwindows = [{ frames = [1, 2] }]",
        "[movesets.m]\nroutes = [{ to = 'a' }]",
        "[scenarios.s]\nsteps = [{ activte = 'a' }]",
        "[simulations.s]\nfighters = { a = { count = 'two' } }",
    ],
)
def test_it_marks_a_mistake(text):
    assert errors(text)


@pytest.mark.parametrize(
    "text",
    [
        "[tags]\nState.Stunned = 'Unquoted.'",
        "[formulas.f]\nextends = 'g'",
        "[abilities.a]\nextends = 'b'\ncooldown = { charges = 2 }",
        "[effects.e]\nmodifiers = [{ attribute = 'Speed', slow = 0.5 }]",
        "[scenarios.s]\nsteps = [{ activate = 'a', refused = '$why', params = '$given' }]",
        "[scenarios.s]\ndice = { chance = '$crit' }\nruns = '$runs'",
    ],
)
def test_it_allows_what_loads(text):
    assert errors(text) == []


def test_the_command_prints_or_writes_it(gas_command):
    assert json.loads(gas_command("schema").output) == SCHEMA
    assert gas_command("schema -o gas.schema.json").exit_code == 0
    assert json.loads(Path("gas.schema.json").read_text()) == SCHEMA


@pytest.mark.parametrize(
    "path, message",
    [("rules.toml", "must end in .schema.json"), ("no/a.schema.json", "its folder does not exist")],
)
def test_the_command_refuses_a_wrong_file(gas_command, path, message):
    result = gas_command(f"schema -o {path}")
    assert result.exit_code and message in result.output and not Path(path).exists()
