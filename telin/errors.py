"""The errors that a user can cause, and mend."""


class TelinError(Exception):
    """A wrong call or an unusable input. The message names the file and the cause."""


class UnreadablePaperError(TelinError):
    """One paper cannot be read; the others go on."""


def cause(error: Exception) -> str:
    return str(error) if isinstance(error, TelinError) else f"{type(error).__name__}: {error}"
