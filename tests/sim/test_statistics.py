import random

import numpy
import pytest
from pytest import approx

from gas.sim.statistics import Moments, Tally, student_t


def tally(values, kind=Tally):
    result = kind()
    for value in values:
        result.add(value)
    return result


@pytest.mark.parametrize(
    "freedom, t", [(1, 12.706), (4, 2.776), (5, 2.571), (10, 2.228), (30, 2.042), (1000, 1.962)]
)
def test_students_t_matches_the_printed_table(freedom, t):
    assert student_t(freedom) == approx(t, abs=0.001)


def test_a_summary_of_five_values():
    found = tally([2, 4, 4, 5, 10]).summary()
    assert (found.mean, found.stdev, found.min, found.p50, found.max) == approx((5, 3, 2, 4, 10))
    assert (found.low, found.high) == approx((1.275, 8.725), abs=0.001)


def test_one_value_has_no_interval():
    assert tally([3]).summary().low is None
    assert tally([3], Moments).difference(False).within_noise


def test_a_rate_has_wilsons_interval():
    found = tally([1] * 8 + [0] * 2).summary(is_rate=True)
    assert (found.low, found.high) == approx((0.4902, 0.9433), abs=0.0001)
    found = tally([1] * 10).summary(is_rate=True)
    assert (found.low, found.high) == approx((0.7225, 1), abs=0.0001)


def test_runs_with_no_value_count_as_zeros():
    padded = tally([3, 9])
    padded.pad(6)
    assert padded.summary().stdev == approx(numpy.std([3, 9, 0, 0, 0, 0], ddof=1))
    assert (padded.summary().mean, padded.summary().p50) == (2, 0)


def test_two_pairs_that_flip_a_win_are_within_the_noise_and_twenty_are_not():
    assert tally([1, 1], Moments).difference(True).within_noise
    assert not tally([1] * 20, Moments).difference(True).within_noise


@pytest.mark.parametrize("count, error", [(1000, 1e-12), (30_000, 0.01)])
@pytest.mark.parametrize("shift", [0, -50, 10_000])
def test_percentiles_are_exact_for_few_values_and_close_for_many(count, error, shift):
    dice = random.Random(1)
    values = [dice.lognormvariate(3, 0.8) + shift for _ in range(count)]
    counted = tally(values)
    found, wanted = counted.summary(), numpy.percentile(values, (5, 50, 95))
    assert (found.p5, found.p50, found.p95) == approx(wanted, rel=2 * error)
    assert len(counted.counts) <= 1000


def test_intervals_cover_the_truth_nineteen_times_in_twenty():
    dice = random.Random(2)
    found = [tally(dice.gauss(7, 2) for _ in range(8)).interval() for _ in range(2000)]
    assert sum(low <= 7 <= high for low, high in found) / 2000 == approx(0.95, abs=0.012)
