import pytest

import gas
from gas.authoring import PackWatcher


def settle(watcher):
    """A save is taken once two looks agree."""
    assert watcher.poll() is None
    return watcher.poll()


def test_a_save_gives_new_content_once(game):
    watcher = PackWatcher(game, interval=0)
    assert settle(watcher) is None
    (game / "more.toml").write_text("[effects.new]\nduration = 1")
    assert "new" in settle(watcher).effects
    assert settle(watcher) is None
    (game / "more.toml").unlink()
    assert "new" not in settle(watcher).effects


def test_a_broken_save_is_kept_as_the_error_until_fixed(game, caplog):
    watcher = PackWatcher(game, interval=0)
    (game / "more.toml").write_text("[effects.new]\nduraton = 1")
    assert settle(watcher) is None
    assert watcher.error.problems[0].line == 2 and "duraton" in caplog.text
    (game / "more.toml").write_text("")
    assert settle(watcher) and watcher.error is None


def test_a_save_that_the_world_cannot_take_leaves_its_old_rules(game):
    (more := game / "more.toml").write_text("[actors.imp]")
    world, watcher = gas.World(gas.load(game)), PackWatcher(game, interval=0)
    world.spawn("imp")
    more.write_text("[actors.demon]")
    assert watcher.poll(world) is watcher.poll(world) is None
    assert "'imp'" in str(watcher.error) and "demon" not in world.content.actors
    more.write_text("[actors.demon]\n[actors.imp]")
    assert watcher.poll(world) is None and watcher.poll(world) is world.content
    assert watcher.error is None and "demon" in world.content.actors


def test_it_looks_only_once_in_an_interval(game):
    watcher = PackWatcher(game, interval=3600)
    (game / "more.toml").write_text("")
    assert settle(watcher) is None


def test_it_needs_paths():
    with pytest.raises(gas.GasError, match="folders or files"):
        PackWatcher()
