import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("calibration", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="stream",
            name="next_sweep",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
    ]
