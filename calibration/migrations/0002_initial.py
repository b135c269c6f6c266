import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("calibration", "0001_initial"),
        ("labelling", "0001_initial"),
        ("registry", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="audit",
            name="drawn_by",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.membership"
            ),
        ),
        migrations.AddField(
            model_name="audit",
            name="judge",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="audits", to="registry.judge"
            ),
        ),
        migrations.AddField(
            model_name="audit",
            name="set",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="audit", to="labelling.set"
            ),
        ),
        migrations.AddField(
            model_name="audit",
            name="version",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="audits", to="registry.judgeversion"
            ),
        ),
        migrations.AddField(
            model_name="bar",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="%(class)ss", to="registry.project"
            ),
        ),
        migrations.AddField(
            model_name="bar",
            name="rubric",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="bars", to="registry.rubric"
            ),
        ),
        migrations.AddField(
            model_name="barversion",
            name="bar",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="versions", to="calibration.bar"
            ),
        ),
        migrations.AddField(
            model_name="barversion",
            name="event",
            field=models.ForeignKey(
                db_constraint=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.event"
            ),
        ),
        migrations.AddField(
            model_name="calibration",
            name="bar_version",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="calibrations", to="calibration.barversion"
            ),
        ),
        migrations.AddField(
            model_name="calibration",
            name="event",
            field=models.ForeignKey(
                db_constraint=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.event"
            ),
        ),
        migrations.AddField(
            model_name="calibration",
            name="judge",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="calibrations",
                to="registry.judge",
            ),
        ),
        migrations.AddField(
            model_name="calibration",
            name="judge_version",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="calibrations", to="registry.judgeversion"
            ),
        ),
        migrations.AddField(
            model_name="calibration",
            name="set_version",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="calibrations", to="labelling.setversion"
            ),
        ),
        migrations.AddField(
            model_name="cause",
            name="event",
            field=models.ForeignKey(
                db_constraint=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.event"
            ),
        ),
        migrations.AddField(
            model_name="cause",
            name="item",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="causes", to="labelling.item"
            ),
        ),
        migrations.AddField(
            model_name="cause",
            name="judge",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="causes", to="registry.judge"
            ),
        ),
        migrations.AddField(
            model_name="copy",
            name="entry",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="labelling.entry"
            ),
        ),
        migrations.AddField(
            model_name="copy",
            name="rubric",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.rubric"
            ),
        ),
        migrations.AddField(
            model_name="daycount",
            name="version",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="day_counts",
                to="registry.judgeversion",
            ),
        ),
        migrations.AddField(
            model_name="decision",
            name="event",
            field=models.ForeignKey(
                db_constraint=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.event"
            ),
        ),
        migrations.AddField(
            model_name="decision",
            name="judge_version",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="decisions", to="registry.judgeversion"
            ),
        ),
        migrations.AddField(
            model_name="decision",
            name="proposal",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="confirmation",
                to="calibration.decision",
            ),
        ),
        migrations.AddField(
            model_name="baseline",
            name="decision",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="calibration.decision"
            ),
        ),
        migrations.AddField(
            model_name="draw",
            name="audit",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="draws", to="calibration.audit"
            ),
        ),
        migrations.AddField(
            model_name="draw",
            name="entry",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="draws", to="labelling.entry"
            ),
        ),
        migrations.AddField(
            model_name="driftcheck",
            name="version",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.judgeversion"
            ),
        ),
        migrations.AddField(
            model_name="erasure",
            name="event",
            field=models.ForeignKey(
                db_constraint=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.event"
            ),
        ),
        migrations.AddField(
            model_name="erasure",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="erasures", to="registry.project"
            ),
        ),
        migrations.AddField(
            model_name="fact",
            name="entry",
            field=models.ForeignKey(
                help_text="An accepted false pass.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="labelling.entry",
            ),
        ),
        migrations.AddField(
            model_name="fact",
            name="event",
            field=models.ForeignKey(
                db_constraint=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.event"
            ),
        ),
        migrations.AddField(
            model_name="fact",
            name="judge",
            field=models.ForeignKey(
                help_text="Null for every judge.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="registry.judge",
            ),
        ),
        migrations.AddField(
            model_name="fact",
            name="judge_version",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.judgeversion"
            ),
        ),
        migrations.AddField(
            model_name="fact",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="facts", to="registry.project"
            ),
        ),
        migrations.AddField(
            model_name="flag",
            name="entry",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="flags", to="labelling.entry"
            ),
        ),
        migrations.AddField(
            model_name="flag",
            name="flagger",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.membership"
            ),
        ),
        migrations.AddField(
            model_name="flag",
            name="judge",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="flags", to="registry.judge"
            ),
        ),
        migrations.AddField(
            model_name="flag",
            name="merged_into",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="duplicates", to="calibration.flag"
            ),
        ),
        migrations.AddField(
            model_name="flag",
            name="settled_by",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.membership"
            ),
        ),
        migrations.AddField(
            model_name="gateanswer",
            name="caller",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.membership"
            ),
        ),
        migrations.AddField(
            model_name="gateanswer",
            name="judge",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="gate_answers", to="registry.judge"
            ),
        ),
        migrations.AddField(
            model_name="gateseal",
            name="event",
            field=models.ForeignKey(
                db_constraint=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.event"
            ),
        ),
        migrations.AddField(
            model_name="gateseal",
            name="team",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="gate_seals", to="registry.team"
            ),
        ),
        migrations.AddField(
            model_name="import",
            name="actor",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="imports", to="registry.membership"
            ),
        ),
        migrations.AddField(
            model_name="import",
            name="job",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.job"
            ),
        ),
        migrations.AddField(
            model_name="import",
            name="judge",
            field=models.ForeignKey(
                help_text="Whose page it began on.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="registry.judge",
            ),
        ),
        migrations.AddField(
            model_name="import",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="imports", to="registry.project"
            ),
        ),
        migrations.AddField(
            model_name="import",
            name="rubric",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.rubric"
            ),
        ),
        migrations.AddField(
            model_name="import",
            name="set",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="imports", to="labelling.set"
            ),
        ),
        migrations.AddField(
            model_name="policy",
            name="team",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.team"
            ),
        ),
        migrations.AddField(
            model_name="probe",
            name="event",
            field=models.ForeignKey(
                db_constraint=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.event"
            ),
        ),
        migrations.AddField(
            model_name="proberesult",
            name="event",
            field=models.ForeignKey(
                db_constraint=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.event"
            ),
        ),
        migrations.AddField(
            model_name="proberesult",
            name="probe",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT, related_name="result", to="calibration.probe"
            ),
        ),
        migrations.AddField(
            model_name="proberow",
            name="event",
            field=models.ForeignKey(
                db_constraint=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.event"
            ),
        ),
        migrations.AddField(
            model_name="proberow",
            name="result",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="rows", to="calibration.proberesult"
            ),
        ),
        migrations.AddField(
            model_name="productionrow",
            name="judge",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="production_rows",
                to="registry.judge",
            ),
        ),
        migrations.AddField(
            model_name="productionrow",
            name="version",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="production_rows",
                to="registry.judgeversion",
            ),
        ),
        migrations.AddField(
            model_name="flag",
            name="row",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="flags",
                to="calibration.productionrow",
            ),
        ),
        migrations.AddField(
            model_name="draw",
            name="row",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT, related_name="draw", to="calibration.productionrow"
            ),
        ),
        migrations.AddField(
            model_name="record",
            name="calibration",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT, related_name="record", to="calibration.calibration"
            ),
        ),
        migrations.AddField(
            model_name="record",
            name="event",
            field=models.ForeignKey(
                db_constraint=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.event"
            ),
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
        migrations.AddField(
            model_name="cause",
            name="record",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="calibration.record"
            ),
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
        migrations.AddField(
            model_name="recordrow",
            name="event",
            field=models.ForeignKey(
                db_constraint=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.event"
            ),
        ),
        migrations.AddField(
            model_name="recordrow",
            name="record",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="rows", to="calibration.record"
            ),
        ),
        migrations.AddField(
            model_name="recordrow",
            name="row",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="record_rows",
                to="labelling.frozenrow",
            ),
        ),
        migrations.AddField(
            model_name="proberow",
            name="row",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="calibration.recordrow",
            ),
        ),
        migrations.AddField(
            model_name="rerun",
            name="event",
            field=models.ForeignKey(
                db_constraint=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.event"
            ),
        ),
        migrations.AddField(
            model_name="rerun",
            name="item",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="labelling.item"
            ),
        ),
        migrations.AddField(
            model_name="rerun",
            name="judge_version",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="reruns", to="registry.judgeversion"
            ),
        ),
        migrations.AddField(
            model_name="rerun",
            name="row",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="calibration.recordrow",
            ),
        ),
        migrations.AddField(
            model_name="review",
            name="member",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.membership"
            ),
        ),
        migrations.AddField(
            model_name="review",
            name="row",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="reviews",
                to="calibration.productionrow",
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="event",
            field=models.ForeignKey(
                db_constraint=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.event"
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="judge_version",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="runs", to="registry.judgeversion"
            ),
        ),
        migrations.AddField(
            model_name="rerun",
            name="run",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="calibration.run"
            ),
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
        migrations.AddField(
            model_name="sighting",
            name="rubric",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.rubric"
            ),
        ),
        migrations.AddField(
            model_name="sighting",
            name="user",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="stream",
            name="judge",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT, related_name="stream", to="registry.judge"
            ),
        ),
        migrations.AddField(
            model_name="suggestion",
            name="job",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.job"
            ),
        ),
        migrations.AddField(
            model_name="suggestion",
            name="record",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="suggestions", to="calibration.record"
            ),
        ),
        migrations.AddField(
            model_name="trial",
            name="actor",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.membership"
            ),
        ),
        migrations.AddField(
            model_name="trial",
            name="job",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.job"
            ),
        ),
        migrations.AddField(
            model_name="trial",
            name="rubric_version",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.rubricversion"
            ),
        ),
        migrations.AddField(
            model_name="uploadpart",
            name="upload",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="parts", to="calibration.import"
            ),
        ),
        migrations.AddField(
            model_name="verdict",
            name="event",
            field=models.ForeignKey(
                db_constraint=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.event"
            ),
        ),
        migrations.AddField(
            model_name="verdict",
            name="item",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="verdicts", to="labelling.item"
            ),
        ),
        migrations.AddField(
            model_name="verdict",
            name="run",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="verdicts",
                to="calibration.run",
            ),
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
        migrations.AddField(
            model_name="verdictfile",
            name="version",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.judgeversion"
            ),
        ),
        migrations.AddField(
            model_name="watch",
            name="decision",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT, related_name="watch", to="calibration.decision"
            ),
        ),
        migrations.AddField(
            model_name="watch",
            name="rerun",
            field=models.ForeignKey(
                help_text="While under way.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="calibration.calibration",
            ),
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
