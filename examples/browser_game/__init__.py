"""Mages in web pages, each running the real `Client`, against a Python server.

| File | Job |
|---|---|
| `__main__` | The game's server, and the command that starts it |
| `site` | Serves the page, Pyodide, the library and the rules over HTTP |
| `yard.toml` | What this game adds to the arena's rules |
| `index.html`, `page.js` | The socket, the clock and the drawing |
| `player.py` | The `Client`. It runs in the page |
"""
