"""Background work between messages. `beat.py` is one heartbeat: an ordinary function that starts the graphs."""
