import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("registry", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="CarryOver",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("since", models.PositiveIntegerField()),
                (
                    "event",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="registry.event",
                    ),
                ),
                (
                    "rubric_version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="carry_overs",
                        to="registry.rubricversion",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("content", models.TextField(default="", null=True)),
                ("salt", models.CharField(default="", max_length=32, null=True)),
                ("digest", models.CharField(default="", max_length=64)),
                ("key", models.CharField(max_length=200)),
                (
                    "fingerprint",
                    models.CharField(blank=True, help_text="SHA-256 of its content. Keyed once erased.", max_length=64),
                ),
                ("origin", models.PositiveBigIntegerField(help_text="The id of the first item with this key.")),
                (
                    "event",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="registry.event",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="items",
                        to="registry.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Adjudication",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("content", models.TextField(default="", null=True)),
                ("salt", models.CharField(default="", max_length=32, null=True)),
                ("digest", models.CharField(default="", max_length=64)),
                ("value", models.CharField(help_text="A place on the scale, or “unclear”.", max_length=60)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("decided", "Decided"),
                            ("corrected", "Corrected with a verdict in view"),
                            ("taste", "Set aside as a matter of taste"),
                            ("evidence", "Set aside for lack of evidence"),
                            ("relabel", "Sent back for relabelling"),
                        ],
                        default="decided",
                        max_length=10,
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="registry.event",
                    ),
                ),
                (
                    "rubric_version",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="registry.rubricversion",
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="%(class)ss", to="labelling.item"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Rater",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(blank=True, max_length=200)),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="raters", to="registry.team"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="raters",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Label",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("content", models.TextField(default="", null=True)),
                ("salt", models.CharField(default="", max_length=32, null=True)),
                ("digest", models.CharField(default="", max_length=64)),
                ("value", models.CharField(help_text="A place on the scale, or “unclear”.", max_length=60)),
                (
                    "blind",
                    models.CharField(
                        choices=[("yes", "Blind"), ("no", "Not blind"), ("unknown", "Not known")], max_length=10
                    ),
                ),
                ("borderline", models.BooleanField(default=False)),
                (
                    "failed_json",
                    models.TextField(blank=True, help_text="The keys of the criteria that the item failed."),
                ),
                (
                    "event",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="registry.event",
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="%(class)ss", to="labelling.item"
                    ),
                ),
                (
                    "rubric_version",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="registry.rubricversion",
                    ),
                ),
                (
                    "rater",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="labels",
                        to="labelling.rater",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Sample",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "method",
                    models.CharField(
                        choices=[
                            ("unknown", "Not known"),
                            ("random", "At random from production"),
                            ("within-label", "At random within each label"),
                            ("hand-picked", "Hand-picked"),
                            ("generated", "Generated"),
                            ("flagged", "Flagged in production"),
                        ],
                        max_length=20,
                    ),
                ),
                ("seed", models.PositiveBigIntegerField(null=True)),
                (
                    "population_json",
                    models.TextField(blank=True, help_text="Counts of the rows that it was drawn from."),
                ),
                (
                    "event",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="registry.event",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "split",
                    models.CharField(
                        choices=[
                            ("development", "Development"),
                            ("held-out", "Held-out"),
                            ("audit", "Audit"),
                            ("diagnostic", "Diagnostic"),
                        ],
                        max_length=20,
                    ),
                ),
                ("group", models.CharField(blank=True, max_length=200)),
                ("slices_json", models.TextField(blank=True)),
                ("ranks_json", models.TextField(blank=True)),
                ("reference", models.CharField(blank=True, max_length=60)),
                (
                    "revealed",
                    models.PositiveBigIntegerField(help_text="The id of the event that revealed it.", null=True),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("unlabelled", "Unlabelled"),
                            ("agreed", "Labelled"),
                            ("disputed", "Labels differ"),
                            ("adjudicated", "Adjudicated"),
                            ("set-aside", "Set aside"),
                        ],
                        default="unlabelled",
                        max_length=20,
                    ),
                ),
                ("votes", models.PositiveIntegerField(default=0)),
                (
                    "item",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entries",
                        to="labelling.item",
                    ),
                ),
                (
                    "sample",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="labelling.sample",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Set",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("slug", models.SlugField(allow_unicode=True, db_index=False, max_length=100)),
                ("archived", models.BooleanField(default=False)),
                (
                    "fields",
                    models.JSONField(
                        default=list, help_text="The names of its items' fields, in the order of showing."
                    ),
                ),
                (
                    "closed",
                    models.BooleanField(
                        default=False, help_text="It is an audit's random sample, so its rows stay as drawn."
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="%(class)ss", to="registry.project"
                    ),
                ),
                (
                    "rubric",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="sets", to="registry.rubric"
                    ),
                ),
                (
                    "rubric_version",
                    models.ForeignKey(
                        help_text="The wording that its labels are given under.",
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="registry.rubricversion",
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("named", models.BooleanField(default=False)),
                (
                    "anyway",
                    models.BooleanField(
                        default=False, help_text="Takes rows whose labels or verdicts they have seen, too."
                    ),
                ),
                (
                    "cursor",
                    models.PositiveBigIntegerField(default=0, help_text="The last opening that they have passed."),
                ),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="seats",
                        to="registry.membership",
                    ),
                ),
                (
                    "set",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="seats", to="labelling.set"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="sample",
            name="set",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="samples", to="labelling.set"
            ),
        ),
        migrations.CreateModel(
            name="Plan",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "labels",
                    models.PositiveSmallIntegerField(
                        help_text="Null for the default: 2, or 1 in a team of one.", null=True
                    ),
                ),
                (
                    "overlap",
                    models.PositiveSmallIntegerField(
                        default=100, help_text="The percentage of rows that get them all."
                    ),
                ),
                ("named_only", models.BooleanField(default=False)),
                (
                    "hidden",
                    models.JSONField(
                        help_text="The fields that raters don't see. Null to go by their names.", null=True
                    ),
                ),
                (
                    "pair",
                    models.JSONField(
                        default=list, help_text="The fields that are answers A and B. Empty to go by their names."
                    ),
                ),
                (
                    "per_row",
                    models.PositiveSmallIntegerField(default=0, help_text="`labels`, with the default worked out."),
                ),
                (
                    "synced",
                    models.PositiveBigIntegerField(
                        default=0, help_text="The openings follow the history up to this entry."
                    ),
                ),
                (
                    "wording",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="registry.rubricversion",
                    ),
                ),
                (
                    "set",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="plan", to="labelling.set"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Opening",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("missing", models.PositiveSmallIntegerField()),
                (
                    "asked",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="A total that was asked of anyone, beyond the plan."
                    ),
                ),
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="opening", to="labelling.entry"
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="labelling.item"
                    ),
                ),
                (
                    "set",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="openings",
                        to="labelling.set",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="entry",
            name="set",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="entries", to="labelling.set"
            ),
        ),
        migrations.CreateModel(
            name="Checklist",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("included", models.JSONField(default=list)),
                (
                    "set",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="checklist", to="labelling.set"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SetVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("note", models.TextField(blank=True)),
                ("rows_digest", models.CharField(max_length=64)),
                ("raters_json", models.TextField(help_text="Each rater's name, by id.")),
                (
                    "splits_json",
                    models.TextField(help_text="For each split, counts of its rows and labels: see `freezing`."),
                ),
                (
                    "event",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="registry.event",
                    ),
                ),
                (
                    "rubric_version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.rubricversion"
                    ),
                ),
                (
                    "set",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="versions", to="labelling.set"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="FrozenRow",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "split",
                    models.CharField(
                        choices=[
                            ("development", "Development"),
                            ("held-out", "Held-out"),
                            ("audit", "Audit"),
                            ("diagnostic", "Diagnostic"),
                        ],
                        max_length=20,
                    ),
                ),
                ("group", models.CharField(blank=True, max_length=200)),
                ("slices_json", models.TextField(blank=True)),
                ("ranks_json", models.TextField(blank=True)),
                ("reference", models.CharField(blank=True, max_length=60)),
                ("labels_json", models.TextField(help_text="A list of [label id, rater id, value].")),
                (
                    "adjudication",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="labelling.adjudication",
                    ),
                ),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="frozen_rows", to="labelling.entry"
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="registry.event",
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="labelling.item",
                    ),
                ),
                (
                    "sample",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="labelling.sample",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="rows", to="labelling.setversion"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Task",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("held", "Held"),
                            ("done", "Done"),
                            ("skipped", "Skipped"),
                            ("given-up", "Given up"),
                            ("lapsed", "Lapsed"),
                        ],
                        default="held",
                        max_length=10,
                    ),
                ),
                (
                    "until",
                    models.DateTimeField(help_text="The end of the lease. Null unless the task is held.", null=True),
                ),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="tasks", to="labelling.item"
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="tasks", to="registry.membership"
                    ),
                ),
                (
                    "set",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="tasks",
                        to="labelling.set",
                    ),
                ),
                (
                    "wording",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="registry.rubricversion",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Exposure",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("shown", models.CharField(choices=[("labels", "Labels"), ("verdicts", "Verdicts")], max_length=10)),
                ("first", models.PositiveBigIntegerField()),
                ("last", models.PositiveBigIntegerField()),
                (
                    "event",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="registry.event",
                    ),
                ),
                (
                    "rubric",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="registry.rubric",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["user", "rubric", "last"], name="exposure_by_reader")],
            },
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
