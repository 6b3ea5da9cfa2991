"""Where things go in the pictures. The templates turn these places into SVG."""
