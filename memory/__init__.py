"""Storage: the database, the stores, recall, import and erasure. No other package uses SQL or Chroma."""
