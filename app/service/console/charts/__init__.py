"""Computes the coordinates of the charts. The templates turn them into SVG."""
