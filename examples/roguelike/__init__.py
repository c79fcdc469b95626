"""A roguelike in tcod-ecs that saves by pickling the whole game: `python -m examples.roguelike`."""
