"""Actors: their state, their tags, and spawning and despawning them."""
