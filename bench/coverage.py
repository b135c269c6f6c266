"""How often each interval holds the true value, in samples drawn from a population whose figures are known."""

from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from bench.measurement import Measurement
from calibration.stats.arrays import NONE, Floats, Ints
from calibration.stats.contrast import contrast
from calibration.stats.estimates import Figures
from calibration.stats.measure import figures_of
from calibration.stats.ratings import OUTCOMES, Coded, Ratings, Votes
from registry.judges.outcomes import Outcome
from registry.rubrics.scales import Kind, Scale

TARGET = 0.93
SIZES = (30, 100, 1000)
SAMPLES = 2000
POPULATION = 600_000
QUERIES_IN_POPULATION = 20_000
GROUP = 5
RATERS = ("ann", "bo", "cy")
_PASSED = {"pass": (0.9, 0.95), "fail": (0.15, 0.4)}
"""How often the judge passes other rows and suspect ones, by reference label."""
_RANKING = ("rank_tau", "ndcg_shift")


class World(NamedTuple):
    name: str
    scale: str
    shares: tuple[float, ...]
    """How common each true label is."""
    slips: float
    """How often the judge answers at random."""
    grouped: bool = False
    """Whether rows come in groups that mostly share their true label and their difficulty."""
    ranked: bool = False
    """Whether groups are queries. A sample's size is then in queries, and only the ranking figures are checked."""


WORLDS = (
    World("pass-fail", "pass-fail", (0.6, 0.4), 0.3),
    World("pass-fail, rare class", "pass-fail", (0.95, 0.05), 0.06),
    World("pass-fail, groups", "pass-fail", (0.6, 0.4), 0.3, grouped=True),
    World("pass-fail, rare class in groups", "pass-fail", (0.9, 0.1), 0.1, grouped=True),
    World("pairwise", "pairwise", (0.47, 0.47, 0.06), 0.2),
    World("graded", "1-5", (0.15, 0.2, 0.3, 0.2, 0.15), 0.4),
    World("graded, rare class", "1-5", (0.02, 0.02, 0.03, 0.08, 0.85), 0.1),
    World("graded, groups", "1-5", (0.15, 0.2, 0.3, 0.2, 0.15), 0.4, grouped=True),
    World("ranking", "0-3", (0.5, 0.25, 0.15, 0.1), 0.3, ranked=True),
)


def run(samples: int = SAMPLES) -> Iterator[Measurement]:
    for world in WORLDS:
        yield from _check(world, samples)
    yield from check_lead(samples)


def check_lead(samples: int = SAMPLES) -> Iterator[Measurement]:
    """The probes' lead of suspect rows over others. Its truth is the mean lead within the labels that it could use."""
    random = np.random.default_rng(0)
    for failing, size in product((0.5, 0.1), SIZES):
        held = []
        for seed in range(samples):
            labels = np.where(random.random(size) < failing, "fail", "pass").tolist()
            kinds = zip(labels, (random.random(size) < 0.5).tolist(), random.random(size).tolist(), strict=True)
            found = contrast(
                ((label, suspect, float(luck < _PASSED[label][suspect])) for label, suspect, luck in kinds), seed
            )
            if found["value"] is not None:
                truth = np.mean([_PASSED[label][True] - _PASSED[label][False] for label in found["labels"]])
                held.append(found["low"] <= truth <= found["high"])
        share = float(np.mean(held))
        detail = f"{share:.1%} of {len(held):,} samples; target {TARGET:.0%}"
        yield Measurement(f"coverage, a probe's lead, {failing:.0%} failures, n = {size:,}", detail, share >= TARGET)


def _check(world: World, samples: int) -> Iterator[Measurement]:
    random = np.random.default_rng(WORLDS.index(world))
    truth = _figures(world, QUERIES_IN_POPULATION if world.ranked else POPULATION, random, 0)
    for size in SIZES:
        defined: Counter[str] = Counter()
        held: Counter[str] = Counter()
        for seed in range(samples):
            for name, found in _figures(world, size, random, seed).items():
                defined[name] += 1
                held[name] += found["low"] <= truth[name]["value"] <= found["high"]
        shares = {name: held[name] / defined[name] for name in defined}
        worst = min(shares, key=shares.__getitem__)
        detail = f"lowest of {len(shares)} intervals: {worst}, {shares[worst]:.1%} of {defined[worst]:,} samples"
        yield Measurement(
            f"coverage, {world.name}, n = {size:,}", f"{detail}; target {TARGET:.0%}", shares[worst] >= TARGET
        )


def _figures(world: World, size: int, random: np.random.Generator, seed: int) -> Figures:
    """The figures that have an interval, in a fresh sample."""
    found = figures_of(_sample(world, size * GROUP if world.ranked else size, random), seed)
    return {name: each for name, each in found.items() if "low" in each and (name in _RANKING) == world.ranked}


def _sample(world: World, rows: int, random: np.random.Generator) -> Ratings:
    scale = Scale.parse(world.scale, "4" if world.scale == "1-5" else "")
    places, group = len(scale.labels), np.arange(rows) // GROUP
    truth = random.choice(places, rows, p=world.shares)
    difficulty = np.ones(rows)
    if world.grouped:
        truth = np.where(random.random(rows) < 0.7, truth[group * GROUP], truth)
        difficulty = random.choice([0.25, 2.75], rows, p=[0.7, 0.3])[group]

    def answers(slips: float | Floats) -> Ints:
        return np.where(random.random(rows) < slips * difficulty, random.integers(places, size=rows), truth)

    votes = np.array([answers(world.slips / 2) for _ in RATERS])
    references = [scale.consensus(labels) for labels in product(scale.labels, repeat=len(RATERS))]
    reference = np.array([scale.labels.index(label) if label else NONE for label in references])
    doubt = random.random(rows)
    verdict, orders = answers(2 * world.slips * doubt), None
    abstained = random.random(rows) < 0.03 * difficulty
    if scale.kind == Kind.PAIRWISE:
        orders = np.where(abstained, NONE, verdict), answers(world.slips)
        verdict = np.where(orders[0] == orders[1], verdict, places - 1)
    return Ratings(
        scale=scale,
        labelled=np.ones(rows, bool),
        reference=reference[np.ravel_multi_index(tuple(votes), [places] * len(RATERS))],
        verdict=np.where(abstained, NONE, verdict),
        outcome=np.where(abstained, OUTCOMES.index(Outcome.ABSTAINED), OUTCOMES.index(Outcome.JUDGED)),
        votes=Votes(
            np.tile(np.arange(rows), len(RATERS)), Coded(RATERS, np.arange(len(RATERS)).repeat(rows)), votes.ravel()
        ),
        orders=orders,
        confidence=1 - doubt / 2,
        banded=False,
        groups=Coded((), group if world.grouped or world.ranked else np.full(rows, NONE)),
        ranks={"ranker": (1 + np.arange(rows) % GROUP).astype(float)} if world.ranked else {},
        slices={},
    )
