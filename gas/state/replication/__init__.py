"""What a networked game needs of a world's insides. It knows nothing of players or messages.

A server follows the `writes` to actors, and reads their `attributes`. A client writes the
server's state into a `replica`, and describes the `corrections` to its listeners.
"""
