"""The auction for the workspace, and the self-state that tunes it."""
