"""Finding records again: keywords, vectors and associations, and the recall that joins them."""
