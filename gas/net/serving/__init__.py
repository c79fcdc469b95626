"""The parts of a `Server`: connections, requests, and what each client is told."""
