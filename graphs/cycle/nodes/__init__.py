"""A file for each node. A node takes the state and the dependencies, and returns the channels that it changed."""
