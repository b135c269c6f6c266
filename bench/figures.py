"""All figures with intervals, against the best peer's interval of kappa alone."""

import csv
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from bench.measurement import Measurement, timed
from calibration.stats.arrays import Ints
from calibration.stats.intervals import DRAWS
from calibration.stats.measure import measure
from calibration.stats.ratings import Ratings, line_up
from calibration.stats.rows import Row
from registry.judges.outcomes import Answer, Outcome
from registry.rubrics.scales import Scale

ROWS = 100_000
RATERS = ("ann", "bo", "cy")
SLICES = {"topic": 15, "language": 5}
"""Twenty slices, as the number of values of each field."""
FROM_ARRAYS, WHOLE_COMMAND = 20, 5
"""How many times faster than the peer."""
REPEATS = 3


def run() -> Iterator[Measurement]:
    for scale in Scale.parse("pass-fail"), Scale.parse("1-5"):
        rows = _rows(scale)
        ratings = line_up(scale, rows)
        peer, floor = _peer(ratings), timed(partial(_floor, ratings))
        with tempfile.TemporaryDirectory() as folder:
            command = partial(subprocess.run, _command(scale, rows, Path(folder)), check=True, capture_output=True)
            times = {
                "from arrays": (
                    min(timed(partial(measure, line_up(scale, rows))) for _ in range(REPEATS)),
                    FROM_ARRAYS,
                ),
                "compare": (min(timed(command) for _ in range(REPEATS)), WHOLE_COMMAND),
            }
        for name, (seconds, target) in times.items():
            detail = (
                f"{seconds:.2f} s, {peer / seconds:.1f} x faster than the peer's kappa ({peer:.1f} s), "
                f"target {target} x; floor {floor * 1000:.1f} ms"
            )
            yield Measurement(f"figures, {scale.spec}, {name}", detail, peer / seconds >= target)


def _rows(scale: Scale) -> list[Row]:
    random, places = np.random.default_rng(0), len(scale.labels)
    truth = random.integers(places, size=ROWS)

    def column(slips: float) -> list[str]:
        given = np.where(random.random(ROWS) < slips, random.integers(places, size=ROWS), truth)
        return [scale.labels[place] for place in given]

    labels = zip(*(column(0.15) for _ in RATERS), strict=True)
    slices = zip(*(random.integers(values, size=ROWS).astype(str).tolist() for values in SLICES.values()), strict=True)
    return [
        Row(
            scale.consensus(given),
            list(zip(RATERS, given, strict=True)),
            Answer(Outcome.JUDGED, verdict),
            slices=dict(zip(SLICES, values, strict=True)),
        )
        for given, verdict, values in zip(labels, column(0.25), slices, strict=True)
    ]


def _command(scale: Scale, rows: list[Row], folder: Path) -> list[str]:
    path = folder / "rows.csv"
    text = "The refund for your order went out on Monday. " * 17
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "answer", "judge", *RATERS, *SLICES])
        for number, row in enumerate(rows):
            writer.writerow([number, text, row.answer.value, *dict(row.labels).values(), *row.slices.values()])
    options = ["--scale", scale.spec, "--judge", "judge", "--human", *RATERS, "--slice", *SLICES, "--json"]
    return [str(Path(sys.executable).with_name("judge-registry")), "compare", str(path), *options]


def _peer(ratings: Ratings) -> float:
    from scipy.stats import bootstrap
    from sklearn.metrics import cohen_kappa_score

    sides = ratings.reference[ratings.compared], ratings.verdict[ratings.compared]
    options = {"paired": True, "vectorized": False, "n_resamples": DRAWS, "batch": 20, "method": "percentile"}
    return timed(partial(bootstrap, sides, cohen_kappa_score, **options))


def _floor(ratings: Ratings) -> Ints:
    """The bare multinomial draws that one interval needs."""
    counts = np.bincount((ratings.reference * len(ratings.scale.labels) + ratings.verdict)[ratings.compared])
    return np.random.default_rng(0).multinomial(counts.sum(), counts / counts.sum(), DRAWS)
