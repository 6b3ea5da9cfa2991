"""The state machines, their phases and prompts, and the one model gateway."""
