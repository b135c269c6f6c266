class Refused(ValueError):
    """A service turned its input down, and changed nothing. The message is for the user."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field
