"""Tools for writing packs: start one, check it, describe it to an editor, and watch it."""

from gas.authoring.checking import CheckReport, Finding, check, check_packs
from gas.authoring.schema import json_schema
from gas.authoring.starter import init_pack
from gas.authoring.stories import ScenarioStory, explain_scenario
from gas.authoring.watching import PackWatcher

__all__ = [
    "init_pack",
    "check",
    "check_packs",
    "CheckReport",
    "Finding",
    "json_schema",
    "explain_scenario",
    "ScenarioStory",
    "PackWatcher",
]
