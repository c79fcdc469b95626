"""The Gameplay Ability System: rules in data files, run exactly in your own game loop.

Its names are listed in `gas._public`. They are imported on first use, so that `gas --help` and
other code that runs no rules need not wait for the engine.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gas._public import *  # noqa: F403
else:

    def __getattr__(name):
        # Importing a submodule asks for its name here first, and must not bring in the rest.
        if name[:1].isupper() or name in ("load", "loads", "__all__"):
            from gas import _public

            if name in (names := [*_public.__all__, "__all__"]):
                for each in names:
                    globals().setdefault(each, getattr(_public, each))
                return globals()[name]
        elif name in ("api", "definitions", "errors", "limits", "loading", "state", "tags"):
            return import_module(f"gas.{name}")
        raise AttributeError(f"module 'gas' has no attribute {name!r}")

    def __dir__():
        return sorted({*__getattr__("__all__"), *globals()})
