"""What a game with its own animation system does to a montage. Each says whether it took effect."""

from __future__ import annotations

from gas.engine.abilities.activation import Run
from gas.engine.actions.playback import playbacks
from gas.engine.actors.actor import Actor
from gas.engine.core.operations import Arg, operation, several


@operation("open_window", run=Arg.RUN, name=Arg.TEXT)
def open_window(run: Run, name: str) -> bool:
    for playback in playbacks(run):
        for rule in playback.montage.windows:
            if rule.name == name:
                opened = playback.open(rule)
                playback.catch_up()
                return opened
    return False


@operation("close_window", run=Arg.RUN, name=Arg.TEXT)
def close_window(run: Run, name: str) -> bool:
    for playback in playbacks(run):
        for window in playback.windows:
            if window.rule.name == name:
                playback.shut(window, "finished")
                playback.run_hooks()
                playback.reschedule()
                return True
    return False


@operation("hit", run=Arg.RUN, window=Arg.TEXT, targets=several(Arg.ACTOR))
def hit(run: Run, name: str, targets: tuple[Actor, ...]) -> bool:
    windows = [each for playback in playbacks(run) for each in playback.windows]
    return any(each.hit(targets) for each in windows if each.rule.name == name)


@operation("notify", run=Arg.RUN, name=Arg.TEXT)
def notify(run: Run, name: str) -> bool:
    for playback in playbacks(run):
        for index, rule in enumerate(playback.montage.notifies):
            if rule.name == name:
                playback.notify(index)
                return True
    return False


@operation("end_montage", run=Arg.RUN)
def end_montage(run: Run) -> bool:
    playing = playbacks(run)
    for playback in playing:
        playback.resume("time")
    return bool(playing)
