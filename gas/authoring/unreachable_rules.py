"""Rules that load, but whose own numbers or tags keep them from ever acting."""

from __future__ import annotations

from collections.abc import Iterator

from gas import definitions as d
from gas.authoring.survey import Found, Survey
from gas.definitions.tasks import Play
from gas.errors import Path


def unreachable_rules(survey: Survey) -> Found:
    """Something that never ticks, fires or opens, that ends itself, or that comes too late."""
    for find in (_never_ticks, _ends_itself, _never_played, _edited_too_late, _accepted_too_late):
        for path, message in find(survey):
            if path[:2] not in survey.parents:
                yield path, message


def _never_ticks(survey: Survey) -> Found:
    for path, effect in survey.all(d.GameplayEffect):
        period, duration = effect.period, effect.duration
        if effect.tick_on_apply or effect.partial_tick or effect.stacking:  # It may be refreshed.
            continue
        if isinstance(period, float) and isinstance(duration, float) and period > duration:
            yield (*path, "period"), f"it expires after {duration:g}, before its first tick"


def _ends_itself(survey: Survey) -> Found:
    holders: list[tuple[Path, d.GameplayEffect | d.GameplayAbility]]
    holders = [*survey.all(d.GameplayEffect), *survey.all(d.GameplayAbility)]
    for path, written in holders:
        key = "ends_when" if isinstance(written, d.GameplayEffect) else "interrupted_by"
        held, ending = survey.lineages(set(written.grants)), getattr(written, key)
        for tag in ending if isinstance(ending, tuple) else [ending]:
            if isinstance(tag, str) and survey.tags.find(tag) in held:
                yield (*path, key), f"it grants {tag!r} itself, so it ends at once"


def _never_played(survey: Survey) -> Found:
    for path, montage in survey.all(d.Montage):
        for index, notify in enumerate(montage.notifies):
            if isinstance(notify.frame, float) and not montage.plays(notify.frame):
                yield (*path, "notifies", index), f"no section plays frame {notify.frame:g}"
        spans = [each.frames for each in montage.sections]
        for index, window in enumerate(montage.windows):
            opens, closes = window.frames or (None, None)
            if not (spans and isinstance(opens, float) and isinstance(closes, float)):
                continue
            if not any(start < closes and opens < end for start, end in spans):
                yield (*path, "windows", index), f"no section plays frames {opens:g} to {closes:g}"


def _edited_too_late(survey: Survey) -> Found:
    late = {path for path, trigger in survey.all(d.Trigger) if trigger.after}
    for path, kind, name in survey.assigned:
        if kind == "event field" and path[:4] in late:
            yield path, f"the event has already happened; to edit event.{name}, use `before`"


def _accepted_too_late(survey: Survey) -> Found:
    played: dict[Path, list[str]] = {}
    for path, task in survey.all(Play):
        played.setdefault(path[:2], []).append(task.play)
    for path, route in survey.all(d.Route):
        for action in [route.from_] if isinstance(route.from_, str) else route.from_:
            montages = played.get(("abilities", action), [])
            if route.window and len(montages) == 1 and montages[0] in survey.pack.montages:
                for message in _too_late(survey, route, montages[0]):
                    yield (*path, "window"), message


def _too_late(survey: Survey, route: d.Route, name: str) -> Iterator[str]:
    montage, command = survey.pack.montages[name], survey.lineages({route.command})
    accepting = [
        each for each in montage.windows if command & {*map(survey.tags.find, each.accepts)}
    ]
    routed = [each for each in montage.windows if each.name == route.window]
    opens = [at for each in accepting if isinstance(at := (each.frames or [""])[0], float)]
    closes = [at for each in routed if isinstance(at := (each.frames or [""])[-1], float)]
    plain = not montage.sections and len(opens + closes) == len(accepting + routed)
    if plain and opens and closes and min(opens) >= max(closes):
        yield (
            f"{name} accepts {route.command} only from frame {min(opens):g}, "
            f"and {route.window} closes at {max(closes):g}"
        )
