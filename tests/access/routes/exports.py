from tests.access.route import READ, Route, first
from tests.access.world import at_calibration, at_judge, at_set


def _as_csv(at):
    return lambda world: at(world) | {"kind": "csv"}


ROUTES = [
    Route(name, _as_csv(at), get=READ)
    for page, endpoint, at in (
        ("export-set", "setexport", at_set),
        ("export-set-version", "setversionexport", first(at_set)),
        ("export-verdicts", "verdictsexport", first(at_judge)),
        ("export-figures", "figuresexport", at_calibration),
        ("export-record-rows", "recordrowsexport", at_calibration),
    )
    for name in (page, f"api-{endpoint}-detail")
]
