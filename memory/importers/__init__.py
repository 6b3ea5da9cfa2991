"""Brings in the files that people have: `walking` finds them, `formats` reads them, and `intake` stores them."""
