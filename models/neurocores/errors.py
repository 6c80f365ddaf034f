# SPDX-License-Identifier: Apache-2.0
"""The errors that the command line reports with no traceback."""


class InputError(ValueError):
    """The user's input or environment is wrong. The message says what to change."""


class CheckError(Exception):
    """A check failed, or a tool did. The command line exits with 1, and not 2."""
