import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("labelling", "0001_initial"),
        ("registry", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="adjudication",
            name="event",
            field=models.ForeignKey(
                db_constraint=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.event"
            ),
        ),
        migrations.AddField(
            model_name="adjudication",
            name="rubric_version",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="registry.rubricversion",
            ),
        ),
        migrations.AddField(
            model_name="carryover",
            name="event",
            field=models.ForeignKey(
                db_constraint=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.event"
            ),
        ),
        migrations.AddField(
            model_name="carryover",
            name="rubric_version",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="carry_overs", to="registry.rubricversion"
            ),
        ),
        migrations.AddField(
            model_name="exposure",
            name="event",
            field=models.ForeignKey(
                db_constraint=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.event"
            ),
        ),
        migrations.AddField(
            model_name="exposure",
            name="rubric",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.rubric"
            ),
        ),
        migrations.AddField(
            model_name="exposure",
            name="user",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="frozenrow",
            name="adjudication",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="labelling.adjudication",
            ),
        ),
        migrations.AddField(
            model_name="frozenrow",
            name="entry",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="frozen_rows", to="labelling.entry"
            ),
        ),
        migrations.AddField(
            model_name="frozenrow",
            name="event",
            field=models.ForeignKey(
                db_constraint=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.event"
            ),
        ),
        migrations.AddField(
            model_name="item",
            name="event",
            field=models.ForeignKey(
                db_constraint=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.event"
            ),
        ),
        migrations.AddField(
            model_name="item",
            name="project",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="items", to="registry.project"
            ),
        ),
        migrations.AddField(
            model_name="frozenrow",
            name="item",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="labelling.item"
            ),
        ),
        migrations.AddField(
            model_name="entry",
            name="item",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="entries", to="labelling.item"
            ),
        ),
        migrations.AddField(
            model_name="adjudication",
            name="item",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="%(class)ss", to="labelling.item"
            ),
        ),
        migrations.AddField(
            model_name="label",
            name="event",
            field=models.ForeignKey(
                db_constraint=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.event"
            ),
        ),
        migrations.AddField(
            model_name="label",
            name="item",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="%(class)ss", to="labelling.item"
            ),
        ),
        migrations.AddField(
            model_name="label",
            name="rubric_version",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="registry.rubricversion",
            ),
        ),
        migrations.AddField(
            model_name="opening",
            name="entry",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT, related_name="opening", to="labelling.entry"
            ),
        ),
        migrations.AddField(
            model_name="opening",
            name="item",
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="labelling.item"),
        ),
        migrations.AddField(
            model_name="plan",
            name="wording",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.rubricversion"
            ),
        ),
        migrations.AddField(
            model_name="rater",
            name="team",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="raters", to="registry.team"
            ),
        ),
        migrations.AddField(
            model_name="rater",
            name="user",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="raters",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="label",
            name="rater",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="labels", to="labelling.rater"
            ),
        ),
        migrations.AddField(
            model_name="sample",
            name="event",
            field=models.ForeignKey(
                db_constraint=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.event"
            ),
        ),
        migrations.AddField(
            model_name="frozenrow",
            name="sample",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="labelling.sample"
            ),
        ),
        migrations.AddField(
            model_name="entry",
            name="sample",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="labelling.sample"
            ),
        ),
        migrations.AddField(
            model_name="seat",
            name="member",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="seats",
                to="registry.membership",
            ),
        ),
        migrations.AddField(
            model_name="set",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="%(class)ss", to="registry.project"
            ),
        ),
        migrations.AddField(
            model_name="set",
            name="rubric",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="sets", to="registry.rubric"
            ),
        ),
        migrations.AddField(
            model_name="set",
            name="rubric_version",
            field=models.ForeignKey(
                help_text="The wording that its labels are given under.",
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="registry.rubricversion",
            ),
        ),
        migrations.AddField(
            model_name="seat",
            name="set",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="seats", to="labelling.set"
            ),
        ),
        migrations.AddField(
            model_name="sample",
            name="set",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="samples", to="labelling.set"
            ),
        ),
        migrations.AddField(
            model_name="plan",
            name="set",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT, related_name="plan", to="labelling.set"
            ),
        ),
        migrations.AddField(
            model_name="opening",
            name="set",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="openings", to="labelling.set"
            ),
        ),
        migrations.AddField(
            model_name="entry",
            name="set",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="entries", to="labelling.set"
            ),
        ),
        migrations.AddField(
            model_name="checklist",
            name="set",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT, related_name="checklist", to="labelling.set"
            ),
        ),
        migrations.AddField(
            model_name="setversion",
            name="event",
            field=models.ForeignKey(
                db_constraint=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.event"
            ),
        ),
        migrations.AddField(
            model_name="setversion",
            name="rubric_version",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.rubricversion"
            ),
        ),
        migrations.AddField(
            model_name="setversion",
            name="set",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="versions", to="labelling.set"
            ),
        ),
        migrations.AddField(
            model_name="frozenrow",
            name="version",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="rows", to="labelling.setversion"
            ),
        ),
        migrations.AddField(
            model_name="task",
            name="item",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="tasks", to="labelling.item"
            ),
        ),
        migrations.AddField(
            model_name="task",
            name="member",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="tasks", to="registry.membership"
            ),
        ),
        migrations.AddField(
            model_name="task",
            name="set",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="tasks", to="labelling.set"
            ),
        ),
        migrations.AddField(
            model_name="task",
            name="wording",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="registry.rubricversion",
            ),
        ),
        migrations.AddIndex(
            model_name="exposure",
            index=models.Index(fields=["user", "rubric", "last"], name="exposure_by_reader"),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(fields=["project", "key"], name="item_by_key"),
        ),
        migrations.AddConstraint(
            model_name="rater",
            constraint=models.UniqueConstraint(fields=("team", "user"), name="one_rater_per_member"),
        ),
        migrations.AddConstraint(
            model_name="set",
            constraint=models.UniqueConstraint(fields=("project", "slug"), name="one_set_per_slug"),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(fields=("member", "set"), name="one_seat_per_set"),
        ),
        migrations.AddIndex(
            model_name="opening",
            index=models.Index(fields=["set", "id"], name="opening_in_order"),
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.UniqueConstraint(fields=("item", "set"), name="one_entry_per_item"),
        ),
        migrations.AddConstraint(
            model_name="setversion",
            constraint=models.UniqueConstraint(fields=("set", "number"), name="one_set_version_per_number"),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(fields=["member", "until"], name="task_by_holder"),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(fields=["set", "until"], name="task_by_lease"),
        ),
    ]
