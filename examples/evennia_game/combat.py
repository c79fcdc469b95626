"""The script that owns the world, and keeps it in Evennia's database.

A character that is logged in is an actor in the world. One that is logged out is plain data in its
own `db.actor`, and catches up on the time that it missed when it comes back.
"""

import time
from pathlib import Path

from django.db import transaction
from evennia import DefaultScript

import gas

RULES = Path(__file__).with_name("rules")
SECONDS_BETWEEN_SAVES = 30


class Combat(DefaultScript):
    def at_script_creation(self):
        self.interval = 1

    @property
    def world(self) -> gas.World:
        """The world, brought up to the present. It is loaded on first use after a server reload."""
        if self.ndb.world is None:
            self._load()
        now = time.time()
        # The system clock can be set back.
        seconds, self.ndb.ticked_at = max(0, now - self.ndb.ticked_at), now
        self.ndb.world.tick(seconds)
        return self.ndb.world

    def actor_of(self, character) -> gas.AbilitySystemComponent | None:
        return next((actor for actor in self.world if actor.body == character), None)

    @transaction.atomic
    def enter(self, character):
        # After a crash, those who were playing are still in the saved world.
        if self.actor_of(character) is not None:
            return
        if character.db.actor is None:
            self.world.spawn("adventurer", body=character)
        else:
            away = max(0, time.time() - character.db.left_at)
            self.world.import_actor(character.db.actor, body=character, elapsed=away)
        self._save()

    @transaction.atomic
    def leave(self, character):
        if (actor := self.actor_of(character)) is not None:
            character.db.actor = actor.world.export_actor(actor)
            character.db.left_at = time.time()
            actor.world.despawn(actor)
            self._save()

    def at_repeat(self, **kwargs):
        if self.world.now - self.ndb.saved_at >= SECONDS_BETWEEN_SAVES:
            self._save()

    def at_server_reload(self):
        self._save()

    def at_server_shutdown(self):
        self._save()

    def _save(self):
        world = self.world
        bodies = {actor.id: actor.body for actor in world}
        self.db.saved = {"world": world.to_data(), "bodies": bodies}
        self.ndb.saved_at = world.now

    def _load(self):
        # The rules are read again, so `reload` in the game also applies a balance patch.
        content = gas.load(RULES)
        if saved := self.db.saved:
            world = gas.World.from_data(saved["world"], content)
            for actor in world.actors:
                actor.body = saved["bodies"][actor.id]
                if actor.body is None:  # The character has been deleted.
                    world.despawn(actor)
        else:
            world = gas.World(content)
        world.on_attribute("Health", _tell_of_health)
        self.ndb.world, self.ndb.ticked_at, self.ndb.saved_at = world, time.time(), world.now


def _tell_of_health(change: gas.AttributeChange):
    change.actor.body.msg(f"Your health is {change.new:g}.")
