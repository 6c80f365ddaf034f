"""The error that the command line reports in one line, with exit status 2."""


class InputError(ValueError):
    """The user's input, or their machine, is not as needed. The message says what to change."""
