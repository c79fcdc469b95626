"""Tools for writing packs: start one, check it, describe it to an editor, and watch it."""

from gas.authoring.watching import PackWatcher

__all__ = ["PackWatcher"]
