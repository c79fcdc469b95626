"""Lists of the game's functions, which are called in the order that they were added."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator
from typing import Generic, ParamSpec

from gas.engine.listeners.subscriptions import Subscription

P = ParamSpec("P")

logger = logging.getLogger("gas.net")


class Hooks(Generic[P]):
    def __init__(self) -> None:
        self._subscriptions: list[Subscription] = []

    def add(self, function: Callable[P, object]) -> Subscription:
        subscription = Subscription(function, self._subscriptions.remove)
        self._subscriptions.append(subscription)
        return subscription

    def __iter__(self) -> Iterator[Callable[P, object]]:
        for subscription in self._subscriptions[:]:
            if (function := subscription.function()) is not None:
                yield function

    def __bool__(self) -> bool:
        return bool(self._subscriptions)

    def call_safely(self, *arguments: P.args, **keywords: P.kwargs) -> None:
        """Call each. One that fails is logged, and stops nothing."""
        for function in self:
            try:
                function(*arguments, **keywords)
            except Exception:
                logger.exception("one of the game's listeners failed")
