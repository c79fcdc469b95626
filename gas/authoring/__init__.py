"""Tools for writing packs: start one, check it, describe it to an editor, and watch it."""

from gas.authoring.checking import CheckReport, Finding, check, check_packs
from gas.authoring.explaining import ScenarioStory, explain_scenario
from gas.authoring.names_file import write_names
from gas.authoring.schema import json_schema
from gas.authoring.starter import init_pack
from gas.authoring.translation import check_translation, message_catalogue
from gas.authoring.watching import PackWatcher

__all__ = [
    "init_pack",
    "check",
    "check_packs",
    "CheckReport",
    "Finding",
    "json_schema",
    "write_names",
    "message_catalogue",
    "check_translation",
    "explain_scenario",
    "ScenarioStory",
    "PackWatcher",
]
