from calibration.production.rows import files, judging
from calibration.production.trends import drifting
from calibration.production.upkeep import look_after_streams
from registry.jobs.worker import handles

CHORES = [look_after_streams, files.forget_files]

handles(files.FILE_JOB)(files.import_file)
handles(judging.JUDGE_JOB)(judging.judge_waiting_rows)
handles(drifting.DRIFT_JOB)(drifting.check)
