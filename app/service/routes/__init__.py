"""The routes under `/api`. Each is a line or two over `Mind`."""
