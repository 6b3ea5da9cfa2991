"""The reach into the world: what the model may do, and how a call is run."""
