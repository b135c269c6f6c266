from registry.subjects import parts

parts("models", "registry")
