"""Saying whether a stored value differs from one in a file gives it away, so that goes through the door too."""

from collections import defaultdict
from functools import cached_property

from labelling.exposure.door import Door
from labelling.exposure.models import Shown
from labelling.items.matching import Known
from labelling.sets.models import Entry
from registry.history.bulk import among, in_batches
from registry.history.models import Evidence

WITHHELD = "withheld from you, so not compared"


class Comparer:
    def __init__(self, door: Door) -> None:
        self.door = door
        self._compared: defaultdict[Shown, set[int]] = defaultdict(set)

    def by_others(self, model: type[Evidence], ids: list[int]) -> set[int]:
        """What the member wrote themselves is no secret to them."""
        others = model._default_manager.exclude(event__actor=self.door.actor.user_id)
        return {
            pk for batch in in_batches(ids) for pk in others.filter(pk__in=among(batch)).values_list("pk", flat=True)
        }

    def admits(self, shown: Shown, item: Known) -> bool:
        """Whether the member may learn how somebody else's value on this item compares."""
        if item.id in self._withheld:
            return False
        self._compared[shown].add(item.origin)
        return True

    def note(self) -> None:
        self.door.note(dict(self._compared))

    @cached_property
    def _withheld(self) -> set[int]:
        entries = Entry.objects.filter(set__rubric=self.door.rubric)
        return set(self.door.withheld(entries).values_list("item", flat=True))
