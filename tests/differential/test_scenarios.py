"""Each scenario of each pack ends the same when it is saved, reloaded, recorded and watched."""

import pytest

import gas
from gas import replay
from gas.net import Client, Link, Server
from gas.testing import steps
from gas.testing.scenarios import scenario_cases, scenario_names
from tests.differential.packs import ARENA, CARDS, RECIPES, RUNS, loaded
from tests.differential.player import through_json
from tests.net.oracle import views_of

PACKS = [(CARDS,), *RECIPES[::-1], (ARENA,)][: RUNS // 2]


@pytest.fixture
def small_and_quiet():
    """Scenarios need the real limits."""


class Shaker:
    """Follows every step of a scenario."""

    def __init__(self, fight, recorded):
        self.recording = recorded and replay.record(fight)
        self.fight, self.held = fight, fight.snapshot()
        self.server, self.client = Server(fight), Client(fight.content, fight._kernel.host)
        self.link = Link(self.server, self.client)
        self.server.time_scale = 0

    def shake(self):
        fight, checksum = self.fight, self.fight.checksum()
        data = through_json(fight.to_data())
        assert gas.World.from_data(data, fight.content, fight._kernel.host).checksum() == checksum
        now = fight.snapshot()
        fight.restore(self.held)
        fight.restore(now)
        self.watch()
        fight.reload(fight.content)
        assert fight.checksum() == checksum

    def watch(self):
        self.link.tick(0)
        self.server.send(*self.server.players, "so that it is told the time")
        self.server.tick(1 / 30)
        self.link.tick(0)
        self.client.tick(1 / 30)  # The server drops a client whose time never passes.
        assert views_of(self.client.world) == views_of(self.fight)


@pytest.mark.parametrize("paths", PACKS, ids=lambda paths: paths[0].name)
def test_scenarios_end_the_same_however_they_are_disturbed(paths, tmp_path, monkeypatch):
    content, plan_step = loaded(paths), steps._plan_step
    for name in scenario_names(content):
        calm, shakers = scenario_cases(content, name)[0]._play(1, (0, 0), None), {}
        free_dice = "dice" not in str(content.pack.scenarios[name])

        def shaken_step(planner, step, shakers=shakers, free_dice=free_dice):
            def act(play):
                if play not in shakers:
                    shakers[play] = Shaker(play.fight, free_dice)
                action(play)
                shakers[play].shake()

            action = plan_step(planner, step)
            return act

        with monkeypatch.context() as patch:
            patch.setattr(steps, "_plan_step", shaken_step)
            shaken = scenario_cases(content, name)[0]._play(1, (0, 0), None)
        assert shaken.steps == calm.steps, shaken.misses
        assert shaken.fight.checksum() == calm.fight.checksum(), name
        if recording := shakers[shaken].recording:
            recording.save(tmp_path / "fight.replay")
            assert replay.Replay(tmp_path / "fight.replay").play() is None, name
