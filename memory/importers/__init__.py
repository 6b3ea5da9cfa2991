"""Imports files: `paths` finds them, `formats` parses them, and `writer` stores them. Start at `imports`."""
