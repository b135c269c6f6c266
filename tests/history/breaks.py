from registry.history.checking import Database
from registry.history.walking import Broken, Walk


def find_break(team):
    """The first entry that doesn't hold, or None where the chain is consistent with its evidence."""
    try:
        Walk(Database(team)).run()
    except Broken as broken:
        return broken.found
    return None
