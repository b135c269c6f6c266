"""Coordinates for a record's SVG charts. Both axes of a square chart run up to 1."""

from typing import Any, NamedTuple

LEFT, TOP, SIDE = 44, 10, 240


class Point(NamedTuple):
    x: float
    y: float
    title: str
    marked: bool = False
    interval: tuple[float, ...] = ()


def square(points: list[Point], across: str, up: str, as_percent: bool = False) -> dict[str, Any]:
    """The axes start as high as the points allow, so that these don't huddle in a corner."""
    least = min(min(point.x, point.y, *point.interval) for point in points)
    start = next((each for each in (0.8, 0.6, 0.2) if each <= least), 0.0)

    def x_of(share: float) -> str:
        return f"{LEFT + SIDE * (share - start) / (1 - start):.1f}"

    def y_of(share: float) -> str:
        return f"{TOP + SIDE * (1 - share) / (1 - start):.1f}"

    steps = [start + (1 - start) * quarter / 4 for quarter in range(5)]
    return {
        "points": [
            each._asdict() | {"x": x_of(each.x), "y": y_of(each.y), "whisker": list(map(y_of, each.interval))}
            for each in points
        ],
        "across": across,
        "up": up,
        "ticks": [(x_of(at), y_of(at), f"{at:.0%}" if as_percent else f"{at:g}") for at in steps],
    }


def columns(counts: dict[str, int]) -> list[dict[str, Any]]:
    """Side by side, in a picture of 300 by 150."""
    step, most = 300 / len(counts), max(counts.values()) or 1
    return [
        {
            "label": label,
            "count": count,
            "x": f"{step * (at + 0.15):.1f}",
            "middle": f"{step * (at + 0.5):.1f}",
            "width": f"{step * 0.7:.1f}",
            "y": f"{115 - 100 * count / most:.1f}",
            "height": f"{100 * count / most:.1f}",
        }
        for at, (label, count) in enumerate(counts.items())
    ]
