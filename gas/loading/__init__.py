"""From files, dicts and definition classes to one checked `Content`."""

from gas.loading.content import Content, load, loads

__all__ = ["Content", "load", "loads"]
