"""What a game with its own animation system does to a montage. Each says whether it took effect."""

from __future__ import annotations

from gas.engine.abilities.activation import Run
from gas.engine.actions.playback import Playback, playbacks


def open_window(run: Run, name: str) -> bool:
    for playback in playbacks(run):
        for rule in playback.montage.windows:
            if rule.name == name:
                return playback.open(rule.index) and _run_hooks(playback)
    return False


def close_window(run: Run, name: str) -> bool:
    for playback in playbacks(run):
        for window in playback.windows:
            if window.rule.name == name:
                playback.shut(window, "finished")
                return _run_hooks(playback)
    return False


def _run_hooks(playback: Playback) -> bool:
    playback.run_hooks()
    return True


def notify(run: Run, name: str) -> bool:
    for playback in playbacks(run):
        for index, rule in enumerate(playback.montage.notifies):
            if rule.name == name:
                playback.notify(index)
                return True
    return False


def end_montage(run: Run) -> bool:
    playing = playbacks(run)
    for playback in playing:
        playback.resume("time")
    return bool(playing)
