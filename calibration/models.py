from registry.subjects import parts

parts("models", "calibration")
