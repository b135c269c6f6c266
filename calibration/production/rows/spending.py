"""The daily cap on what judging production rows here may cost."""

from django.db.models import F
from django.utils import timezone

from calibration.judging.failures import PauseRun
from calibration.production.models import Stream
from calibration.production.streams import stream_of
from calibration.runs.calling import Budget
from registry.judges.models import Judge


class DayBudget(Budget):
    """What is left of today's cap, which a judge's versions share."""

    def __init__(self, judge: Judge) -> None:
        stream = stream_of(judge)
        self._judge, self._before = judge, (stream.spent_today, stream.priced_calls if stream.spent_today else 0)
        super().__init__(stream.daily_cap, *self._before)

    def check(self, under_way: int) -> None:
        try:
            super().check(under_way)
        except PauseRun:
            if self.unknown:
                why = "This model's price is unknown, so the daily cap can't be kept. Empty the cap"
            else:
                why = f"The daily cap of ${self.cap:,.2f} is reached. Rows wait until midnight UTC. Or raise the cap"
            raise PauseRun(f"{why} in the judge's production settings, and resume.") from None

    def book(self) -> None:
        """Call it once, with the team locked."""
        stream, today = Stream.objects.filter(judge=self._judge), timezone.now().date()
        stream.exclude(spent_on=today).update(spent_on=today, spent=0, priced_calls=0)
        spent, calls = self.spent - self._before[0], self.priced_calls - self._before[1]
        stream.update(spent=F("spent") + spent, priced_calls=F("priced_calls") + calls)
