"""The built-in specialists. Each is a small function from a view to bids, and calls no model."""
