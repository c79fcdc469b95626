"""The functions that generated code may call. It has no other builtins."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

F = TypeVar("F", bound=Callable[..., object])

HELPERS: dict[str, object] = {}


def helper(function: F) -> F:
    """Let generated code call this function or class by its name."""
    assert function.__name__ not in HELPERS, f"two helpers are named {function.__name__}"
    HELPERS[function.__name__] = function
    return function
