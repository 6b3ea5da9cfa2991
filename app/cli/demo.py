"""`wakeful demo`."""

from wakeful.app.cli.terminal import say


def demo() -> None:
    """Watch a simulated fortnight in a temporary home, with a scripted model."""
    from wakeful.app.demo import fortnight

    for line, style in fortnight():
        say(line, style)
