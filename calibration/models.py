from calibration.bars.models import Bar, BarVersion
from calibration.imports.models import Import, UploadPart
from calibration.records.models import Calibration, Record, RecordRow
from calibration.runs.models import Run, Verdict

__all__ = ["Bar", "BarVersion", "Calibration", "Import", "Record", "RecordRow", "Run", "UploadPart", "Verdict"]
