"""Coordinates for a record's SVG charts. Both axes of a square chart run from 0 to 1."""

from typing import Any, NamedTuple

LEFT, TOP, SIDE = 44, 10, 240


def x_of(share: float) -> str:
    return f"{LEFT + SIDE * share:.1f}"


def y_of(share: float) -> str:
    return f"{TOP + SIDE * (1 - share):.1f}"


class Point(NamedTuple):
    x: str
    y: str
    title: str
    marked: bool = False
    whisker: tuple[str, str] | None = None


def square(points: list[Point], across: str, up: str, as_percent: bool = False) -> dict[str, Any]:
    ticks = [(x_of(at), y_of(at), f"{at:.0%}" if as_percent else f"{at:g}") for at in (0, 0.25, 0.5, 0.75, 1)]
    return {"points": points, "across": across, "up": up, "ticks": ticks}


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
