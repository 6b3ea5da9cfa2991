"""The phases of the cycle. Each is a plain function of the episode and the faculties."""
