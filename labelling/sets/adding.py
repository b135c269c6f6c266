"""Adding rows to a set: writing in bulk what a preview has worked out."""

from django.db import connection

from labelling.exposure.door import add_exposure
from labelling.exposure.models import Shown
from labelling.items.models import Item
from labelling.labels.counting import note_content, tally
from labelling.labels.models import Adjudication, Blind, Label
from labelling.labels.raters import imported_raters
from labelling.sets.models import Entry, Sample, Set
from labelling.sets.previewing import Details, Preview, stored_details
from labelling.sets.services import move_to, wording_for
from labelling.sets.tallies import retally
from registry.history import bulk
from registry.history.chain import Change
from registry.teams.models import Membership


class Addition(Preview):
    """Once it is written, `item_ids` and `origins` give each row's item."""

    def write(self, change: Change, actor: Membership, target: Set, sample: Sample, blind: str = Blind.UNKNOWN) -> None:
        if (wording := wording_for(target)) != target.rubric_version:
            move_to(target, wording)
        self._write_items(change)
        self._write_entries(change, target, sample)
        self._write_opinions(change, target, str(blind))
        retally(target.rubric.sets.all(), [self.item_ids[place] for place in self._touched()])
        retally(self.project.sets.all(), [self.item_ids[place] for place in self.superseded])
        # Whoever brings the labels has had them in hand.
        labelled = (origin for origin, row in zip(self.origins, self.rows, strict=True) if row.labels or row.reference)
        if self.labels or self.rulings:
            add_exposure(change, actor, target.rubric, Shown.LABELS, labelled)
        target.fields = list(dict.fromkeys([*target.fields, *(name.strip() for name in self.mapping.fields)]))
        target.save(update_fields=["fields"])

    def _touched(self) -> set[int]:
        """The rows whose entries may have stored labels to take into account."""
        written = {*self.new_entries, *self.rulings, *(label[0] for label in self.labels)} if self.unchanged else set()
        return written & self.unchanged.keys()

    def _write_items(self, change: Change) -> None:
        self.item_ids, self.origins = [0] * len(self.rows), [0] * len(self.rows)
        ids = bulk.reserve_ids(Item, len(self.new_items))
        for place, pk in zip(self.new_items, ids, strict=True):
            self.item_ids[place] = self.origins[place] = pk
        for place, known in self.unchanged.items():
            self.item_ids[place], self.origins[place] = known.id, known.origin
        for place, known in self.superseded.items():
            self.origins[place] = known.origin
        rows = [self.rows[place] for place in self.new_items]
        change.add_many(
            Item,
            id=ids,
            project_id=self.project.pk,
            key=[row.key for row in rows],
            content=[row.content for row in rows],
            fingerprint=[row.fingerprint for row in rows],
            origin=[self.origins[place] for place in self.new_items],
        )
        moves = [(self.item_ids[place], known.id) for place, known in self.superseded.items()]
        bulk.replace_values(Entry, "item_id", moves)

    def _write_entries(self, change: Change, target: Set, sample: Sample) -> None:
        if self.updates:
            # Ranks differ on every row, and `bulk_update` builds an expression for each.
            columns = ", ".join(f'"{name}" = %s' for name in Details._fields)
            with connection.cursor() as cursor:
                cursor.executemany(
                    f"UPDATE {Entry._meta.db_table} SET {columns} WHERE id = %s",
                    [(*details, pk) for details, ids in self.updates.items() for pk in ids],
                )
        if not self.new_entries:
            return
        sample.set, scale = target, target.rubric_version.scale
        rows = [self.rows[place] for place in self.new_entries]
        tallies = [tally(scale, tuple(label[1] for label in row.labels), row.reference) for row in rows]
        bulk.insert_columns(
            Entry,
            set_id=target.pk,
            sample_id=change.add(sample).pk,
            item_id=[self.item_ids[place] for place in self.new_entries],
            split=[self.places[place].split for place in self.new_entries],
            revealed=[self.places[place].revealed for place in self.new_entries],
            group=[row.group for row in rows],
            slices_json=[stored_details(row.slices) for row in rows],
            ranks_json=[stored_details(row.ranks) for row in rows],
            state=[each.state for each in tallies],
            reference=[each.reference for each in tallies],
            votes=[each.votes for each in tallies],
        )
        bulk.tell_planner(Entry, len(rows))

    def _write_opinions(self, change: Change, target: Set, blind: str) -> None:
        # Raters belong to the team, so another project may have named one since the plan was made.
        self.raters = imported_raters(self.project.team, [rater.name for rater in self.mapping.raters])
        for rater in {label[1] for label in self.labels}:
            self.raters[rater].save()
        rater_ids = [rater.pk for rater in self.raters]
        change.add_many(
            Label,
            rubric_version_id=target.rubric_version_id,
            blind=blind,
            item_id=[self.item_ids[label[0]] for label in self.labels],
            rater_id=[rater_ids[label[1]] for label in self.labels],
            value=[label[2] for label in self.labels],
            content=[note_content(label[3]) for label in self.labels],
        )
        change.add_many(
            Adjudication,
            rubric_version_id=target.rubric_version_id,
            item_id=[self.item_ids[place] for place in self.rulings],
            value=[self.rows[place].reference for place in self.rulings],
            content=[note_content(self.rows[place].reference_note) for place in self.rulings],
        )
