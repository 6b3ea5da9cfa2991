"""The cycle's diagram, laid out so that no two arrows cross."""

from dataclasses import dataclass

Point = tuple[float, float]

_ROWS = (
    ("sense", "appraise", "attend"),
    ("execute", "approve", "act", "refuse"),
    (None, "reflect", "validate", "consolidate"),
)
_NEXT = {
    "sense": ("appraise",),
    "appraise": ("attend",),
    "attend": ("act", "consolidate"),
    "act": ("approve", "validate", "refuse"),
    "approve": ("execute",),
    "execute": ("sense", "validate"),
    "validate": ("consolidate", "reflect", "refuse"),
    "reflect": ("act",),
    "refuse": ("consolidate",),
}
_DETOURS = {
    ("attend", "consolidate"): "M310 20H420q14 0 14 14V122q0 14 -14 14h-1",
    ("execute", "validate"): "M48 94V156q0 14 14 14H250q14 0 14 -14v-3",
}
_HALF_WIDTH, _HALF_HEIGHT, _GAP = 43, 14, 3


@dataclass(frozen=True)
class Diagram:
    boxes: dict[str, tuple[float, float, float, float]]
    """The left, top, width and height of each node."""
    arrows: dict[tuple[str, str], str]
    """An SVG path for each edge."""


def _arrow(start: Point, end: Point) -> str:
    """A straight line, less the parts that lie within the two nodes."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    hidden = 1 / max(abs(dx) / (_HALF_WIDTH + _GAP), abs(dy) / (_HALF_HEIGHT + _GAP))
    x, y = dx * hidden, dy * hidden
    return f"M{start[0] + x:.0f} {start[1] + y:.0f}L{end[0] - x:.0f} {end[1] - y:.0f}"


_CENTRES = {node: (48 + 108 * x, 20 + 58 * y) for y, row in enumerate(_ROWS) for x, node in enumerate(row) if node}
CYCLE = Diagram(
    boxes={n: (x - _HALF_WIDTH, y - _HALF_HEIGHT, 2 * _HALF_WIDTH, 2 * _HALF_HEIGHT) for n, (x, y) in _CENTRES.items()},
    arrows={
        (start, end): _DETOURS.get((start, end)) or _arrow(_CENTRES[start], _CENTRES[end])
        for start, ends in _NEXT.items()
        for end in ends
    },
)
