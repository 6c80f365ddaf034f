"""Choose between a tool on PATH and the cache's copy."""

import functools
import os

from neurocores.errors import InputError
from neurocores_flow.tools._cache import cached_tool
from neurocores_flow.tools._catalogue import RECIPES
from neurocores_flow.tools._recipe import UnavailableError
from neurocores_flow.tools._tool import Tool


@functools.cache
def require(name: str) -> Tool:
    """A working "icarus", "verilator", "ghdl", "yosys" or "gtkwave", installed if need be."""
    if name not in RECIPES:
        raise InputError(f"unknown tool {name!r}; choose from {', '.join(RECIPES)}")
    recipe = RECIPES[name]
    try:
        return Tool(name, recipe.working_version(os.environ), recipe.vet())
    except UnavailableError as error:
        on_path = str(error)
    failure: Exception
    try:
        return cached_tool(recipe)
    except UnavailableError as error:
        failure, remedy = error, "Check the network"
    except OSError as error:
        failure, remedy = error, "Set NEUROCORES_CACHE to a writable folder"
    raise InputError(
        f"{recipe.title} {recipe.minimum} or later is needed. On PATH, {on_path}, and installing "
        f"it failed: {failure}. {remedy}, or {recipe.advice}."
    ) from failure
