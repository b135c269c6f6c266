import numpy as np
import pytest

from calibration.stats.contrast import contrast


def test_better_answers_are_no_favour():
    rows = [("pass", True, 1)] * 90 + [("fail", True, 0)] * 10 + [("pass", False, 1)] * 10 + [("fail", False, 0)] * 90
    found = contrast(rows)
    assert found["low"] < found["value"] == 0 < found["high"]


def test_many_good_answers_hide_no_leniency():
    rows = [("pass", side, 1) for side in (True, False)] * 500 + [("fail", True, 1), ("fail", False, 0)] * 10
    assert contrast(rows)["value"] == 0.5


def test_one_kind_alone_is_undefined():
    assert contrast([("pass", True, 1)] * 50)["value"] is None


@pytest.mark.parametrize(("n", "lead"), [(8, 0), (25, 0.4), (250, 0.2)])
def test_the_interval_holds_the_truth(n, lead):
    random = np.random.default_rng(0)
    rates = {("pass", True): 0.95, ("pass", False): 0.95, ("fail", True): 0.1 + lead, ("fail", False): 0.1}
    found = [
        contrast([(*cell, float(hit)) for cell, rate in rates.items() for hit in random.random(n) < rate])
        for _ in range(200)
    ]
    assert np.mean([each["low"] <= lead / 2 <= each["high"] for each in found]) >= 0.93
