from pathlib import Path

import pytest

from released.surface import describe

SNAPSHOTS = sorted(Path(__file__).parent.glob("data/*/surface.txt"))


@pytest.mark.parametrize("snapshot", SNAPSHOTS, ids=lambda path: path.parent.name)
def test_nothing_public_has_gone_since_a_release(snapshot):
    today, gone = describe(), []
    for line in snapshot.read_text(encoding="utf-8").splitlines():
        name, _, released = line.partition(" =")
        if name not in today:
            gone.append(name)
            continue
        keywords = [each.rpartition(":")[2] for each in today[name]]  # a keyword may have become positional too
        gone += [f"{name} {each}" for each in released.split() if each not in (*today[name], *keywords)]
    assert gone == []
