from registry.subjects import parts

parts("models", "labelling")
