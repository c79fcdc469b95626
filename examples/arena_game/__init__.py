"""The parts of `pygame_arena.py`. None of them holds a rule: those are in `content/arena/`.

| Module | Job |
|---|---|
| `controls`, `ogre` | Turn keys, or the ogre's mind, into an `Intent` |
| `stage` | Geometry: bodies, movement, and the answers to the rules' host functions |
| `fight` | Owns the world, and runs the rounds |
| `game` | Pause, restart, and reloading the rules on save |
| `view`, `cues`, `hud`, `overlay`, `paint` | Draw any world whose actors have bodies |
"""
