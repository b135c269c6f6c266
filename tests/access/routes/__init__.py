"""One module a subject. It lists its `ROUTES`, and may have a `furnish(world)` that adds what they point to."""
