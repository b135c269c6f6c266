from labelling.exposure.models import Exposure
from labelling.items.models import Item
from labelling.labels.models import Adjudication, CarryOver, Label, Rater
from labelling.sets.models import Entry, FrozenRow, Sample, Set, SetVersion

__all__ = [
    "Adjudication",
    "CarryOver",
    "Entry",
    "Exposure",
    "FrozenRow",
    "Item",
    "Label",
    "Rater",
    "Sample",
    "Set",
    "SetVersion",
]
