"""The one error that bad input, settings or model folders raise."""

from collections.abc import Iterator
from contextlib import contextmanager


class BytenormError(ValueError):
    """Something the user can put right. The message is one line and says how.

    `code` names the kind of fault and stays the same between releases. With `details`, it lets a
    program word the error in its own way. `option` is the argument that would settle it, if any.
    """

    def __init__(
        self, message: str, code: str = "other", *, option: str | None = None, **details: object
    ) -> None:
        super().__init__(message)
        self.code, self.option, self.details = code, option, details


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a failed import into the command that installs what is missing."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise BytenormError(
            f"this needs {error.name}, from the {extra} extra; "
            f"in bytenorm's folder, run: pip install '.[{extra}]'",
            "missing_extra",
            extra=extra,
        ) from None
