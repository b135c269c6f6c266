from datetime import timedelta

from django.utils import timezone

from calibration.production.models import ProductionRow, Sighting, Stream
from calibration.production.rows.receiving import receive
from calibration.production.rows.reviewing import RowFilter
from calibration.production.upkeep import look_after_streams
from calibration.production.window import Window
from tests.growth import cost_of
from tests.production.making import sent


def test_expiring_a_seen_row_reads_no_other_and_its_sighting_goes_at_the_next_sweep(live, owner):
    now = timezone.now()

    def steps(start, size):
        receive(owner, live.judge, sent(size, start=start))
        Window(owner, live.judge).show(ProductionRow.objects.all())
        ProductionRow.objects.filter(key=f"p{start}").update(received=now - timedelta(days=31))
        Stream.objects.update(next_look=now, next_sweep=now + timedelta(1), next_drift_check=now + timedelta(1))
        return cost_of(look_after_streams).steps

    assert steps(0, 2) + 300 > steps(2, 200)
    Stream.objects.update(next_look=now, next_sweep=now)
    look_after_streams()
    left = set(ProductionRow.objects.values_list("fingerprint", flat=True))
    assert len(left) == 200
    assert set(Sighting.objects.values_list("fingerprint", flat=True)) == left


def test_expiry_does_not_read_the_rows_that_are_kept(live, owner):
    now = timezone.now()

    def steps(start, size):
        receive(owner, live.judge, sent(size, start=start))
        ProductionRow.objects.update(received=now - timedelta(days=31), kept=True)
        Stream.objects.update(next_look=now, next_sweep=now + timedelta(1), next_drift_check=now + timedelta(1))
        return cost_of(look_after_streams).steps

    assert steps(0, 2) + 300 > steps(2, 200)


def test_a_filter_by_day_takes_whole_days_and_calls_no_python_for_each_row(live, owner):
    times = ("2026-01-01T23:59:59.9", "2026-01-02T00:00", "2026-01-02T23:59:59.9", "2026-01-03T00:00")
    receive(owner, live.judge, [row | {"time": time} for row, time in zip(sent(4), times, strict=True)])

    def keys():
        found = RowFilter({"since": "2026-01-02", "until": "2026-01-02"}, ProductionRow.objects.order_by("id")).qs
        return list(found.values_list("key", flat=True))

    assert keys() == ["p1", "p2"]
    before = cost_of(keys).calls
    receive(owner, live.judge, sent(100, start=4))
    assert cost_of(keys).calls < before + 100
