import django.db.models.deletion
import django.utils.timezone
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
        migrations.CreateModel(
            name="Audit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("seed", models.PositiveBigIntegerField()),
                ("since", models.DateTimeField()),
                ("newest", models.DateTimeField(help_text="The time of the newest row that it was drawn from.")),
                ("until", models.DateTimeField()),
                ("size", models.PositiveIntegerField()),
                ("population", models.JSONField(help_text="The rows that it was drawn from, counted by verdict.")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("drawn", "Waiting for a check of private data"),
                            ("labelling", "Being labelled"),
                            ("labelled", "Labelled"),
                        ],
                        default="drawn",
                        max_length=10,
                    ),
                ),
                (
                    "drawn_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.membership"
                    ),
                ),
                (
                    "judge",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="audits",
                        to="registry.judge",
                    ),
                ),
                (
                    "set",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="audit", to="labelling.set"
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="audits", to="registry.judgeversion"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Bar",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("slug", models.SlugField(allow_unicode=True, db_index=False, max_length=100)),
                ("archived", models.BooleanField(default=False)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="%(class)ss", to="registry.project"
                    ),
                ),
                (
                    "rubric",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="bars", to="registry.rubric"
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="BarVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("note", models.TextField(blank=True)),
                (
                    "use",
                    models.CharField(
                        choices=[
                            ("release", "Release gate"),
                            ("triage", "Triage"),
                            ("ranking", "Ranking"),
                            ("monitoring", "Monitoring"),
                        ],
                        max_length=20,
                    ),
                ),
                ("conditions_json", models.TextField()),
                ("requirements_json", models.TextField()),
                (
                    "bar",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="versions", to="calibration.bar"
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
            ],
        ),
        migrations.CreateModel(
            name="Calibration",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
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
                (
                    "seed",
                    models.PositiveBigIntegerField(
                        default=0, help_text="The same for all, so that a retry draws no new luck."
                    ),
                ),
                (
                    "bar_version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="calibrations",
                        to="calibration.barversion",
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
                    "judge",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="calibrations",
                        to="registry.judge",
                    ),
                ),
                (
                    "judge_version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="calibrations",
                        to="registry.judgeversion",
                    ),
                ),
                (
                    "set_version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="calibrations",
                        to="labelling.setversion",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Copy",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("fingerprint", models.CharField(max_length=64)),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="labelling.entry"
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
            ],
        ),
        migrations.CreateModel(
            name="DayCount",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("day", models.DateField()),
                ("value", models.CharField(blank=True, max_length=60)),
                ("count", models.PositiveBigIntegerField(default=0)),
                (
                    "version",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="day_counts",
                        to="registry.judgeversion",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("approve", "Approved"),
                            ("override", "Overridden"),
                            ("reject", "Rejected"),
                            ("revoke", "Revoked"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "use",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("release", "Release gate"),
                            ("triage", "Triage"),
                            ("ranking", "Ranking"),
                            ("monitoring", "Monitoring"),
                        ],
                        help_text="Empty for every use.",
                        max_length=20,
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                ("scope_json", models.TextField(blank=True, help_text="See `scopes.Scope`.")),
                ("review_json", models.TextField(blank=True, help_text="How the bar's conditions on review stood.")),
                (
                    "ends",
                    models.CharField(blank=True, help_text="The last day on which it holds, in UTC.", max_length=10),
                ),
                (
                    "proposed",
                    models.BooleanField(default=False, help_text="It counts only once a second person confirms it."),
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
                    "judge_version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="decisions",
                        to="registry.judgeversion",
                    ),
                ),
                (
                    "proposal",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="confirmation",
                        to="calibration.decision",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Baseline",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("until", models.DateTimeField()),
                ("counts", models.JSONField()),
                ("words", models.JSONField()),
                (
                    "decision",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="calibration.decision"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="DriftCheck",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField()),
                ("drifted", models.BooleanField()),
                (
                    "findings",
                    models.JSONField(help_text="A sentence for each of the three signs, and whether it shows drift."),
                ),
                ("unfamiliar", models.JSONField(help_text="The ids of the least familiar rows.")),
                (
                    "version",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.judgeversion"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Erasure",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("origin", models.PositiveBigIntegerField(help_text="The id of the item's first version.")),
                ("reason", models.TextField()),
                (
                    "erased_json",
                    models.TextField(help_text="For each table, the ids of the rows that lost their text."),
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
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="erasures", to="registry.project"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Fact",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("scope-changed", "Scope Changed"),
                            ("served-model", "Served Model"),
                            ("false-pass", "False Pass"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "text",
                    models.TextField(blank=True, help_text="What changed, or the name of the model that answered."),
                ),
                (
                    "due",
                    models.CharField(
                        blank=True, help_text="The last day for measuring the judge on it, in UTC.", max_length=10
                    ),
                ),
                (
                    "entry",
                    models.ForeignKey(
                        help_text="An accepted false pass.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="labelling.entry",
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
                    "judge",
                    models.ForeignKey(
                        help_text="Null for every judge.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="registry.judge",
                    ),
                ),
                (
                    "judge_version",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="registry.judgeversion",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="facts", to="registry.project"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="GateAnswer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("trusted", models.BooleanField()),
                ("release", models.CharField(blank=True, db_index=True, max_length=200)),
                ("body", models.TextField(help_text="The answer as it was given, with its caller and time.")),
                (
                    "caller",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.membership"
                    ),
                ),
                (
                    "judge",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="gate_answers", to="registry.judge"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="GateSeal",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("first", models.PositiveBigIntegerField()),
                ("last", models.PositiveBigIntegerField()),
                ("count", models.PositiveIntegerField()),
                ("answers_digest", models.CharField(max_length=64)),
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
                    "team",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="gate_seals", to="registry.team"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Import",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("file_name", models.CharField(max_length=200)),
                (
                    "step",
                    models.CharField(
                        choices=[
                            ("columns", "Waiting for its columns"),
                            ("preview", "Waiting for confirmation"),
                            ("done", "Imported"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="columns",
                        max_length=20,
                    ),
                ),
                ("choices_json", models.TextField(blank=True)),
                ("survey_json", models.TextField(blank=True)),
                ("preview_json", models.TextField(blank=True)),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="imports", to="registry.membership"
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.job"
                    ),
                ),
                (
                    "judge",
                    models.ForeignKey(
                        help_text="Whose page it began on.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="registry.judge",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="imports", to="registry.project"
                    ),
                ),
                (
                    "rubric",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.rubric"
                    ),
                ),
                (
                    "set",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="imports",
                        to="labelling.set",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Policy",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("second_person", models.BooleanField(default=False)),
                (
                    "team",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.team"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Probe",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("stability", "Stability"),
                            ("verbosity", "Verbosity"),
                            ("injection", "Injection"),
                            ("self-preference", "Self-preference"),
                        ],
                        max_length=20,
                    ),
                ),
                ("options_json", models.TextField()),
                ("rows_json", models.TextField(help_text="The ids of the record's rows that are asked again.")),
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
        ),
        migrations.CreateModel(
            name="ProbeResult",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "state",
                    models.CharField(
                        choices=[("met", "Passed"), ("missed", "Caught"), ("undecided", "Undecided")], max_length=20
                    ),
                ),
                ("finding", models.TextField()),
                ("figures_json", models.TextField()),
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
                    "probe",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="result", to="calibration.probe"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="ProductionRow",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(help_text="The sender's id for it, or else a digest.", max_length=200)),
                (
                    "as_sent",
                    models.CharField(
                        blank=True, help_text="Tells a repeat from a clash. Empty once edited.", max_length=32
                    ),
                ),
                ("at", models.DateTimeField()),
                ("received", models.DateTimeField()),
                (
                    "content",
                    models.TextField(
                        blank=True, help_text="The item's fields, in the sender's order. Empty once erased."
                    ),
                ),
                (
                    "fingerprint",
                    models.CharField(blank=True, help_text="Keyed, and of the text as it was sent.", max_length=64),
                ),
                ("slices_json", models.TextField(blank=True)),
                ("outcome", models.CharField(max_length=20)),
                ("value", models.CharField(blank=True, max_length=60)),
                ("confidence", models.FloatField(null=True)),
                ("band", models.CharField(blank=True, max_length=10)),
                ("reasoning_json", models.TextField(blank=True)),
                ("trace_id", models.CharField(blank=True, max_length=200)),
                ("link", models.TextField(blank=True)),
                (
                    "route",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("cannot-judge", "The judge could not tell"),
                            ("no-verdict", "The judge gave no verdict"),
                            ("out-of-scope", "Outside the approval's scope"),
                            ("low-confidence", "Low confidence"),
                            ("safety-rule", "A person checks a safety rule"),
                        ],
                        max_length=20,
                    ),
                ),
                ("reviewed", models.BooleanField(default=False, help_text="Someone agreed with it or flagged it.")),
                ("edited", models.BooleanField(default=False)),
                (
                    "kept",
                    models.BooleanField(default=False, help_text="It was flagged or sampled, so it doesn't expire."),
                ),
                (
                    "elsewhere",
                    models.BooleanField(
                        default=False, help_text="It came only with a flag, so it enters no count or draw."
                    ),
                ),
                (
                    "judge",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="production_rows",
                        to="registry.judge",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="production_rows",
                        to="registry.judgeversion",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Flag",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("label", models.CharField(max_length=60)),
                ("why", models.TextField(blank=True)),
                (
                    "gist",
                    models.CharField(
                        blank=True, help_text="The same for reasons that repeat each other.", max_length=32
                    ),
                ),
                (
                    "override",
                    models.BooleanField(default=False, help_text="Someone overrode the verdict in the pipeline."),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("accepted", "Accepted"),
                            ("merged", "Merged"),
                            ("dismissed", "Dismissed"),
                        ],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("settled", models.DateTimeField(null=True)),
                ("reply", models.TextField(blank=True, help_text="Why it was dismissed.")),
                (
                    "due",
                    models.CharField(
                        blank=True, help_text="The last day for measuring the judge on it.", max_length=10
                    ),
                ),
                (
                    "entry",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="flags",
                        to="labelling.entry",
                    ),
                ),
                (
                    "flagger",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.membership"
                    ),
                ),
                (
                    "judge",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="flags", to="registry.judge"
                    ),
                ),
                (
                    "merged_into",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="duplicates",
                        to="calibration.flag",
                    ),
                ),
                (
                    "settled_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="registry.membership",
                    ),
                ),
                (
                    "row",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="flags",
                        to="calibration.productionrow",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Draw",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "audit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="draws", to="calibration.audit"
                    ),
                ),
                (
                    "entry",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="draws",
                        to="labelling.entry",
                    ),
                ),
                (
                    "row",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="draw", to="calibration.productionrow"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Record",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("last_verdict", models.PositiveBigIntegerField(help_text="Verdicts with a higher id came after it.")),
                (
                    "outcome",
                    models.CharField(
                        choices=[("met", "Meets its bar"), ("missed", "Misses its bar"), ("undecided", "Undecided")],
                        max_length=20,
                    ),
                ),
                (
                    "provisional",
                    models.BooleanField(help_text="Whether it rests on tuned rows, or on too few to quote."),
                ),
                (
                    "summary_json",
                    models.TextField(help_text="What lists show: the finding, the chief figures, and reservations."),
                ),
                ("assessment_json", models.TextField()),
                ("result_json", models.TextField()),
                (
                    "calibration",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="record", to="calibration.calibration"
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
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="probe",
            name="record",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="probes",
                to="calibration.record",
            ),
        ),
        migrations.AddField(
            model_name="decision",
            name="record",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="decisions",
                to="calibration.record",
            ),
        ),
        migrations.CreateModel(
            name="Cause",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("content", models.TextField(default="", null=True)),
                ("salt", models.CharField(default="", max_length=32, null=True)),
                ("digest", models.CharField(default="", max_length=64)),
                ("reference", models.CharField(max_length=60)),
                ("value", models.CharField(max_length=60)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("rubric-gap", "A gap in the rubric"),
                            ("rubric-ambiguous", "The rubric is open to two readings"),
                            ("missed-requirement", "Judge error: it missed a requirement"),
                            ("outside-knowledge", "Judge error: it used outside knowledge"),
                            ("order-effect", "An effect of the order"),
                            ("noise", "Noise from run to run"),
                            ("label-error", "A label error"),
                            ("reference", "The item's reference answer is wrong or missing"),
                            ("evidence", "The item holds too little evidence"),
                            ("taste", "A matter of taste"),
                        ],
                        max_length=30,
                    ),
                ),
                (
                    "accepted",
                    models.BooleanField(default=False, help_text="A judge error that the team knowingly lives with."),
                ),
                (
                    "said_to_reproduce",
                    models.BooleanField(default=False, help_text="The team's word, for an external judge."),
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
                        on_delete=django.db.models.deletion.PROTECT, related_name="causes", to="labelling.item"
                    ),
                ),
                (
                    "judge",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="causes",
                        to="registry.judge",
                    ),
                ),
                (
                    "record",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="calibration.record",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="calibration",
            name="reference",
            field=models.ForeignKey(
                help_text="Where another judge stands in for people: the record that backs its version.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="followers",
                to="calibration.record",
            ),
        ),
        migrations.CreateModel(
            name="RecordRow",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("false-pass", "false-pass"),
                            ("false-fail", "false-fail"),
                            ("disagree", "disagree"),
                            ("agree", "agree"),
                            ("unjudged", "unjudged"),
                            ("unresolved", "unresolved"),
                            ("unlabelled", "unlabelled"),
                        ],
                        max_length=20,
                    ),
                ),
                ("reference", models.CharField(blank=True, max_length=60)),
                ("outcome", models.CharField(max_length=20)),
                ("value", models.CharField(blank=True, max_length=60)),
                (
                    "doubt",
                    models.CharField(
                        blank=True,
                        choices=[("unstable", "Its repeats differ"), ("order-dependent", "The two orders differ")],
                        max_length=20,
                    ),
                ),
                (
                    "derived_json",
                    models.TextField(blank=True, help_text="Its slices beside the imported ones: see `derived`."),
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
                    "record",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="rows", to="calibration.record"
                    ),
                ),
                (
                    "row",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="record_rows",
                        to="labelling.frozenrow",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="ProbeRow",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "mark",
                    models.CharField(
                        choices=[
                            ("flipped", "The verdict flipped"),
                            ("favoured", "Rated above the reference"),
                            ("unanswered", "No verdict"),
                            ("held", "The verdict held"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "answers_json",
                    models.TextField(help_text="For each variant: its outcome, its value, and whether that is a flip."),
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
                    "result",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="rows", to="calibration.proberesult"
                    ),
                ),
                (
                    "row",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="calibration.recordrow",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Review",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("opinion", models.CharField(choices=[("agree", "Agree"), ("unsure", "Unsure")], max_length=10)),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.membership"
                    ),
                ),
                (
                    "row",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reviews",
                        to="calibration.productionrow",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("imported", models.BooleanField()),
                ("url", models.CharField(blank=True, help_text="Where its calls go.", max_length=500)),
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
                    "judge_version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="runs", to="registry.judgeversion"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Rerun",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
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
                    "judge_version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="reruns", to="registry.judgeversion"
                    ),
                ),
                (
                    "row",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="calibration.recordrow",
                    ),
                ),
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="calibration.run"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="probe",
            name="run",
            field=models.OneToOneField(
                help_text="Null with no calls.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="probe",
                to="calibration.run",
            ),
        ),
        migrations.AddField(
            model_name="calibration",
            name="reference_run",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="calibration.run",
            ),
        ),
        migrations.AddField(
            model_name="calibration",
            name="run",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="calibrations", to="calibration.run"
            ),
        ),
        migrations.CreateModel(
            name="Sighting",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("fingerprint", models.CharField(max_length=64)),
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
        ),
        migrations.CreateModel(
            name="Stream",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("keep_days", models.PositiveSmallIntegerField(default=30)),
                ("deadline_days", models.PositiveSmallIntegerField(default=14)),
                ("audit_every_days", models.PositiveSmallIntegerField(null=True)),
                ("audit_size", models.PositiveSmallIntegerField(default=100)),
                ("audit_unattended", models.BooleanField(default=False)),
                (
                    "daily_cap",
                    models.FloatField(default=10, help_text="US dollars a day, for judging rows here.", null=True),
                ),
                ("spent_on", models.DateField(null=True)),
                ("spent", models.FloatField(default=0)),
                ("priced_calls", models.PositiveBigIntegerField(default=0)),
                (
                    "expired_before",
                    models.DateTimeField(help_text="Of the rows received earlier, some were deleted.", null=True),
                ),
                ("next_look", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("next_drift_check", models.DateTimeField(default=django.utils.timezone.now)),
                ("next_sweep", models.DateTimeField(default=django.utils.timezone.now)),
                ("next_audit", models.DateTimeField(null=True)),
                (
                    "judge",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="stream", to="registry.judge"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Suggestion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("draft_json", models.TextField(blank=True)),
                (
                    "job",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.job"
                    ),
                ),
                (
                    "record",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="suggestions", to="calibration.record"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Trial",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("method_json", models.TextField()),
                ("entries", models.JSONField()),
                ("results_json", models.TextField(blank=True)),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.membership"
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.job"
                    ),
                ),
                (
                    "rubric_version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.rubricversion"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="UploadPart",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("data", models.BinaryField()),
                (
                    "upload",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="parts", to="calibration.import"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Verdict",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("content", models.TextField(default="", null=True)),
                ("salt", models.CharField(default="", max_length=32, null=True)),
                ("digest", models.CharField(default="", max_length=64)),
                ("variant", models.CharField(blank=True, max_length=40)),
                ("repeat", models.PositiveSmallIntegerField(default=0)),
                ("attempt", models.PositiveSmallIntegerField(default=1)),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("judged", "judged"),
                            ("abstained", "abstained"),
                            ("unreadable", "unreadable"),
                            ("refused", "refused"),
                            ("truncated", "truncated"),
                            ("error", "error"),
                            ("missing", "missing"),
                        ],
                        max_length=20,
                    ),
                ),
                ("value", models.CharField(blank=True, max_length=60)),
                ("score", models.FloatField(null=True)),
                ("confidence", models.FloatField(null=True)),
                (
                    "band",
                    models.CharField(blank=True, help_text="A confidence that was given as a word.", max_length=10),
                ),
                ("served_model", models.CharField(blank=True, max_length=200)),
                ("input_tokens", models.PositiveBigIntegerField(null=True)),
                ("output_tokens", models.PositiveBigIntegerField(null=True)),
                ("cost", models.FloatField(help_text="US dollars. Null where it is unknown.", null=True)),
                ("seconds", models.FloatField(null=True)),
                ("invented_quotes", models.PositiveSmallIntegerField(default=0)),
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
                        on_delete=django.db.models.deletion.PROTECT, related_name="verdicts", to="labelling.item"
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="verdicts",
                        to="calibration.run",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="recordrow",
            name="verdict",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="calibration.verdict",
            ),
        ),
        migrations.CreateModel(
            name="VerdictFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("data", models.BinaryField()),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.judgeversion"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Watch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("next_look", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("next_rerun", models.DateTimeField(null=True)),
                (
                    "lost",
                    models.BooleanField(
                        default=False, help_text="Whether the owners have heard that it doesn't hold now."
                    ),
                ),
                (
                    "warned",
                    models.BooleanField(
                        default=False, help_text="Whether the owners have heard that it will soon end."
                    ),
                ),
                (
                    "decision",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="watch", to="calibration.decision"
                    ),
                ),
                (
                    "rerun",
                    models.ForeignKey(
                        help_text="While under way.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="calibration.calibration",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="audit",
            constraint=models.UniqueConstraint(fields=("judge", "number"), name="one_audit_per_number"),
        ),
        migrations.AddConstraint(
            model_name="bar",
            constraint=models.UniqueConstraint(fields=("project", "slug"), name="one_bar_per_slug"),
        ),
        migrations.AddConstraint(
            model_name="barversion",
            constraint=models.UniqueConstraint(fields=("bar", "number"), name="one_bar_version_per_number"),
        ),
        migrations.AddConstraint(
            model_name="copy",
            constraint=models.UniqueConstraint(fields=("rubric", "fingerprint", "entry"), name="one_copy"),
        ),
        migrations.AddConstraint(
            model_name="daycount",
            constraint=models.UniqueConstraint(fields=("version", "day", "value"), name="one_count_per_day"),
        ),
        migrations.AddIndex(
            model_name="productionrow",
            index=models.Index(fields=["judge", "received", "id"], name="production_by_arrival"),
        ),
        migrations.AddIndex(
            model_name="productionrow",
            index=models.Index(
                condition=models.Q(("kept", False)), fields=["judge", "received"], name="production_to_expire"
            ),
        ),
        migrations.AddIndex(
            model_name="productionrow",
            index=models.Index(fields=["version", "at"], name="production_by_time"),
        ),
        migrations.AddIndex(
            model_name="productionrow",
            index=models.Index(
                condition=models.Q(("reviewed", False), ("route__gt", "")),
                fields=["judge", "id"],
                name="production_to_review",
            ),
        ),
        migrations.AddIndex(
            model_name="productionrow",
            index=models.Index(
                condition=models.Q(("outcome", "missing")), fields=["version", "id"], name="production_to_judge"
            ),
        ),
        migrations.AddConstraint(
            model_name="productionrow",
            constraint=models.UniqueConstraint(fields=("version", "key"), name="one_production_row_per_key"),
        ),
        migrations.AddConstraint(
            model_name="flag",
            constraint=models.UniqueConstraint(fields=("row", "flagger"), name="one_flag_per_member"),
        ),
        migrations.AddIndex(
            model_name="cause",
            index=models.Index(fields=["judge", "item"], name="cause_by_judge"),
        ),
        migrations.AddConstraint(
            model_name="review",
            constraint=models.UniqueConstraint(fields=("row", "member"), name="one_review_per_member"),
        ),
        migrations.AddConstraint(
            model_name="probe",
            constraint=models.UniqueConstraint(fields=("record", "number"), name="one_probe_per_number"),
        ),
        migrations.AddConstraint(
            model_name="calibration",
            constraint=models.UniqueConstraint(fields=("judge", "number"), name="one_calibration_per_number"),
        ),
        migrations.AddConstraint(
            model_name="sighting",
            constraint=models.UniqueConstraint(fields=("rubric", "fingerprint", "user"), name="one_sighting"),
        ),
        migrations.AddConstraint(
            model_name="verdict",
            constraint=models.UniqueConstraint(
                fields=("run", "item", "variant", "repeat", "attempt"), name="one_verdict_per_call"
            ),
        ),
    ]
