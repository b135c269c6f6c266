"""The estimators and the tests of drift, on data whose truth is known."""

import numpy as np
import pytest

from calibration.stats.prevalence import Stratum, from_error_rates, from_random_sample
lazy from calibration.stats.drift import share_shift, text_shift

RUNS = 2000
JUDGES = [(0.5, 0.9, 0.7), (0.9, 0.98, 0.6), (0.97, 0.99, 0.9), (0.2, 0.8, 0.95)]
"""The true pass rate, and the judge's true-pass and true-fail rates."""


def test_rogan_gladen_gives_the_published_example():
    assert from_error_rates(400, 1000, 180, 200, 140, 200) == pytest.approx((0.1667, 0.0564, 0.2627), abs=1e-4)
    assert from_error_rates(400, 1000, 100, 200, 100, 200) is None


@pytest.mark.parametrize("labels", [30, 200])
@pytest.mark.parametrize(("truth", "tpr", "tnr"), JUDGES)
def test_the_intervals_cover_the_true_rate(truth, tpr, tnr, labels, monkeypatch):
    monkeypatch.setattr("calibration.stats.prevalence._DRAWS", 1000)
    random, ppi, rogan_gladen, half = np.random.default_rng(1), [], [], labels // 2
    cells = [truth * tpr, (1 - truth) * (1 - tnr), truth * (1 - tpr), (1 - truth) * tnr]
    for run in range(RUNS):
        drawn, rest = random.multinomial(labels, cells), random.multinomial(2000 - labels, cells)
        passes = int((drawn + rest)[:2].sum())
        if run % 2:
            ppi.append(from_random_sample(Stratum(passes, *drawn[:2]), Stratum(2000 - passes, *drawn[2:]), run))
        right = random.binomial(half, tpr), random.binomial(half, tnr)
        rogan_gladen.append(from_error_rates(passes, 2000, right[0], half, right[1], half))
    for rates in (ppi, rogan_gladen):
        assert np.mean([rate.low <= truth <= rate.high for rate in rates if rate]) >= 0.93


def drifts(random, shifted_text=0.0, pass_rate=0.8):
    def texts(shifted):
        return [np.unique(random.zipf(1.3, 20) % 500 + 500 * (random.random() < shifted)).tolist() for _ in range(100)]

    def counts(rate):
        return {"pass": (passes := int(random.binomial(500, rate))), "fail": 500 - passes}

    return (
        share_shift(counts(0.8), counts(pass_rate), ["pass"]).found or text_shift(texts(0), texts(shifted_text)).found
    )


def test_drift_is_found_on_a_planted_shift_and_seldom_without():
    random = np.random.default_rng(2)
    assert np.mean([drifts(random) for _ in range(200)]) <= 0.05
    assert np.mean([drifts(random, shifted_text=0.6) for _ in range(20)]) >= 0.9
    assert np.mean([drifts(random, pass_rate=0.65) for _ in range(20)]) >= 0.9
