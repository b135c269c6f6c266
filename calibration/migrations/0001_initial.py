import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Audit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("seed", models.PositiveBigIntegerField()),
                ("since", models.DateTimeField()),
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
            ],
        ),
        migrations.CreateModel(
            name="Bar",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("slug", models.SlugField(allow_unicode=True, db_index=False, max_length=100)),
                ("archived", models.BooleanField(default=False)),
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
            ],
        ),
        migrations.CreateModel(
            name="Baseline",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("until", models.DateTimeField()),
                ("counts", models.JSONField()),
                ("words", models.JSONField()),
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
            ],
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
            ],
        ),
        migrations.CreateModel(
            name="Copy",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("fingerprint", models.CharField(max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name="DayCount",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("day", models.DateField()),
                ("value", models.CharField(blank=True, max_length=60)),
                ("count", models.PositiveBigIntegerField(default=0)),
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
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Draw",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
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
            ],
            options={
                "abstract": False,
            },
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
            ],
        ),
        migrations.CreateModel(
            name="GateAnswer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("trusted", models.BooleanField()),
                ("release", models.CharField(blank=True, db_index=True, max_length=200)),
                ("body", models.TextField(help_text="The answer as it was given, with its caller and time.")),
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
            ],
        ),
        migrations.CreateModel(
            name="Policy",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("second_person", models.BooleanField(default=False)),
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
                ("fingerprint", models.CharField(blank=True, help_text="Of the text as it was sent.", max_length=64)),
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
                    "summary_json",
                    models.TextField(help_text="What lists show: the finding, the chief figures, and reservations."),
                ),
                ("assessment_json", models.TextField()),
                ("result_json", models.TextField()),
            ],
            options={
                "abstract": False,
            },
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
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Rerun",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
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
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("imported", models.BooleanField()),
                ("url", models.CharField(blank=True, help_text="Where its calls go.", max_length=500)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Sighting",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("fingerprint", models.CharField(max_length=64)),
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
                ("next_look", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("next_drift_check", models.DateTimeField(default=django.utils.timezone.now)),
                ("next_audit", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Suggestion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("draft_json", models.TextField(blank=True)),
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
            ],
        ),
        migrations.CreateModel(
            name="UploadPart",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("data", models.BinaryField()),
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
            ],
        ),
        migrations.CreateModel(
            name="VerdictFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("data", models.BinaryField()),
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
            ],
        ),
    ]
