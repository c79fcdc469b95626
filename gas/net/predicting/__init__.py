"""The parts of a `Client`: the server's news, prediction on top of it, and listeners."""
