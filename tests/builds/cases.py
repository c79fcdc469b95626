"""The pack that the cases share, and ways to add to it."""

from pathlib import Path

import gas

RULES = Path(__file__).with_name("rules.toml").read_text("utf-8")


def lasting(name, *keys):
    return "\n".join([f"[effects.{name}]", 'extends = "lasting"', *keys, ""])


def talent(of, stat, amount, *keys, name="talent"):
    return lasting(name, f'modifiers = [{{ of = "{of}", stat = "{stat}", {amount} }}]', *keys)


def entry(effect, amount):
    return {"effect": effect, "params": {"amount": amount}}


def begin(play, *rules):
    """Start with a `hero` and a `foe`."""
    play.start(gas.loads(RULES, *rules), hero="unit", foe="unit")
