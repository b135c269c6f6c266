#!/usr/bin/env python
import sys

from calibration.site.cli import main

sys.exit(main())
