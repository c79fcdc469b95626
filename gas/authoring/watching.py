"""Noticing that a pack's files were saved."""

from __future__ import annotations

import logging
import os
import time
from collections.abc import Iterator
from pathlib import Path

from gas.api import World
from gas.api.checks import checked_world
from gas.engine.core.values import number
from gas.engine.tooling import kernel_of
from gas.errors import ContentError, GasError, shown
from gas.loading import Content, load
from gas.loading.content import OwnTasks
from gas.loading.files import content_files
from gas.loading.structure import checked_tasks

logger = logging.getLogger("gas")


class PackWatcher:
    """Watches folders and files from a game's own loop. It starts no thread.

    The disk is looked at no more than once in `interval` seconds, so polling each frame is cheap.
    """

    def __init__(
        self, *paths: str | os.PathLike[str], tasks: OwnTasks = (), interval: float = 0.2
    ) -> None:
        if not paths or not all(isinstance(path, str | os.PathLike) for path in paths):
            raise GasError(f"expected the folders or files to watch, got {shown(paths)}")
        self.paths = tuple(map(Path, paths))
        self.interval = number(interval, "the interval")
        self.error: GasError | None = None
        """Why the last save was not taken up, or None if it was."""
        self._tasks = checked_tasks(tasks)
        self._reported = self._seen = tuple(self._stamps())
        self._looked = time.monotonic()

    def _stamps(self) -> Iterator[object]:
        for path in self.paths:
            try:
                files = content_files(path)
            except ContentError as error:
                yield str(error)
                continue
            for file in files:
                try:
                    stat = file.stat()
                except OSError:  # Many editors save by replacing the file.
                    yield file
                else:
                    yield file, stat.st_mtime_ns, stat.st_size, stat.st_ino

    def changed(self) -> bool:
        """True once after files are saved, added or removed."""
        now = time.monotonic()
        if now - self._looked < self.interval:
            return False
        before, self._seen, self._looked = self._seen, tuple(self._stamps()), now
        # A half-written file can be valid, so wait until two looks agree.
        if self._seen != before or self._seen == self._reported:
            return False
        self._reported = self._seen
        return True

    def poll(self, world: World | None = None) -> Content | None:
        """New content after a save, or else None. Given a `world`, it reloads that too.

        A save that does not load, or that the world cannot take, is logged and kept in `error`.
        """
        if world is not None:
            checked_world(world)
        if not self.changed():
            return None
        try:
            content = load(*self.paths, tasks=self._tasks)
            if world is not None:
                world.reload(content)
        except GasError as error:
            self.error = error
            logger.warning("%s", error)
            for observer in () if world is None else kernel_of(world).observers:
                observer.reload_refused(error)
            return None
        self.error = None
        return content
