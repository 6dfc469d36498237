"""The one exception that callers are meant to catch."""


class CbowError(Exception):
    """A problem that the user can fix. The message names the cause."""


def missing_extra(what: str, extra: str) -> CbowError:
    return CbowError(f'{what} is not installed. In the project folder, run: pip install ".[{extra}]"')
