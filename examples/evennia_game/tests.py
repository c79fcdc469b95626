"""Run these in the game's folder with `evennia test --settings settings.py evennia_game`."""

from unittest.mock import patch

from evennia import GLOBAL_SCRIPTS
from evennia.utils.test_resources import EvenniaCommandTest

from .characters import Adventurer
from .commands import CmdCast, CmdVitals


class TestCombat(EvenniaCommandTest):
    character_typeclass = Adventurer

    def setUp(self):
        super().setUp()
        self.clock = self.enterContext(patch("evennia_game.combat.time")).time
        self.clock.return_value = 0
        self.combat = GLOBAL_SCRIPTS.combat
        self.addCleanup(self.combat.delete)
        for character in (self.char1, self.char2):
            self.combat.enter(character)

    def wait(self, seconds):
        self.clock.return_value += seconds

    def health(self, character):
        return self.combat.actor_of(character)["Health"]

    def reload_the_server(self):
        self.combat.at_server_reload()
        self.combat.nattributes.clear()
        self.combat.attributes.reset_cache()

    def test_a_fireball_lands_after_a_second_and_then_burns(self):
        self.call(CmdCast(), "fireball Char2", "You cast fireball at Char2.")
        self.call(CmdCast(), "fireball Char2", "You can cast fireball again in 5 s.")
        self.wait(1)
        assert self.health(self.char2) == 80
        self.wait(6)
        assert self.health(self.char2) == 65
        self.call(CmdVitals(), "", "Health 65, mana 100", caller=self.char2)

    def test_a_spell_in_flight_survives_a_server_reload(self):
        self.call(CmdCast(), "fireball Char2")
        self.wait(0.5)
        self.reload_the_server()
        assert self.health(self.char2) == 100
        self.wait(0.5)
        assert self.health(self.char2) == 80

    def test_a_character_burns_and_recovers_while_offline(self):
        self.call(CmdCast(), "fireball Char2")
        self.wait(1)
        self.char2.at_post_unpuppet()
        assert self.combat.actor_of(self.char2) is None
        self.reload_the_server()
        self.wait(600)
        self.char2.at_pre_puppet(self.account2)
        self.char2.at_post_puppet()
        assert self.health(self.char2) == 100 - 20 - 15 + 10

    def test_a_cooldown_runs_on_while_offline(self):
        self.call(CmdCast(), "mend", "You cast mend at Char.")
        self.combat.leave(self.char1)
        self.wait(3000)
        self.combat.enter(self.char1)
        self.call(CmdCast(), "mend", "You can cast mend again in 600 s.")

    def test_a_deleted_character_leaves_the_world(self):
        self.char2.delete()
        assert [actor.body for actor in self.combat.world] == [self.char1]
