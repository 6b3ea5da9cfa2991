"""Everything that is stored. The only floor that speaks SQL and Chroma."""
