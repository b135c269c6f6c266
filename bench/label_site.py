"""The product's settings, with one more address: the floor of the labelling benchmark."""

from calibration.site.settings import *  # noqa: F403

ROOT_URLCONF = "bench.label_floor"
