"""The ways in, and the wiring of the floors."""
