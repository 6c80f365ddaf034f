# SPDX-License-Identifier: Apache-2.0
"""The environment variables with which cocotb's users steer a run. Only `sim` obeys them."""

import os
import re
import secrets

from neurocores.errors import InputError

SEEDS = ("COCOTB_RANDOM_SEED", "RANDOM_SEED")  # the older name comes last
FILTER = "COCOTB_TEST_FILTER"
TESTCASES = ("COCOTB_TESTCASE", "TESTCASE")
LOG_LEVEL, PDB, EXTRA_ARGS = "COCOTB_LOG_LEVEL", "COCOTB_PDB_ON_EXCEPTION", "EXTRA_ARGS"
VARIABLES = (*SEEDS, FILTER, *TESTCASES, LOG_LEVEL, PDB, EXTRA_ARGS)

_LEVELS = ("TRACE", "DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL")
_RANDOM_SEEDS = 10**9


def read(*names: str) -> str | None:
    """Return the value of the first of these variables that has one."""
    return next(filter(None, (os.environ.get(name, "").strip() for name in names)), None)


def parse_seed(text: str) -> int:
    if text.lower() == "random":
        return secrets.randbelow(_RANDOM_SEEDS)
    try:
        return int(text)
    except ValueError:
        raise InputError(f"the seed is {text!r}; choose a whole number, or `random`") from None


def parse_log_level(text: str) -> str:
    if text.upper() not in _LEVELS:
        raise InputError(f"no log level {text!r}; choose from {', '.join(_LEVELS)}")
    return text.upper()


def selected_tests() -> str | None:
    """Return the variables' choice of tests as a regular expression."""
    pattern, listed = read(FILTER), read(*TESTCASES)
    if pattern and listed:
        raise InputError(f"set only one of {FILTER} and {TESTCASES[0]}")
    if not listed:
        return pattern
    # As in cocotb, each item matches the end of a name.
    return f"({'|'.join(filter(None, re.split(r'[, ]+', listed)))})$"


def ignored_notes(command: str) -> tuple[str, ...]:
    """Return a note for each variable that is set, for a command that obeys none."""
    return tuple(
        f"{command} ignores {name}; only `sim` reads it" for name in VARIABLES if read(name)
    )
