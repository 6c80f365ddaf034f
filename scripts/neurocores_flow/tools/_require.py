"""Choose between a tool on PATH and the cache's copy."""

import functools
import os

from neurocores.errors import InputError
from neurocores_flow.tools._cache import cached_tool, tried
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
        version, banner = recipe.working_version(os.environ)
        tool = recipe.tool(version, recipe.vet(), banner)
        return tried(recipe, tool) if recipe.try_on_path else tool
    except UnavailableError as error:
        on_path = str(error)

    def missing(failure: str) -> InputError:
        return InputError(
            f"{recipe.title} {recipe.minimum} or later is needed. On PATH, {on_path}. Installing "
            f"it failed: {failure}. To supply it yourself, {recipe.advice}."
        )

    try:
        return cached_tool(recipe)
    except UnavailableError as error:
        raise missing(str(error)) from error
    except OSError as error:
        raise missing(f"{error} (NEUROCORES_CACHE chooses another folder)") from error
