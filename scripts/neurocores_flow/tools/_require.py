# SPDX-License-Identifier: Apache-2.0
"""Choose between a tool on PATH and the cache's copy."""

import functools
import os

from neurocores.errors import InputError
from neurocores_flow.tools._cache import cached_tool, tried
from neurocores_flow.tools._catalogue import RECIPES
from neurocores_flow.tools._recipe import UnavailableError
from neurocores_flow.tools._tool import Settings, Tool


@functools.cache
def require(name: str) -> Tool:
    """Return a working tool, such as "icarus" or "yosys", and install it if need be."""
    if name not in RECIPES:
        raise InputError(f"unknown tool {name!r}; choose from {', '.join(RECIPES)}")
    recipe = RECIPES[name]
    needed = f"{recipe.title} is needed."
    if not recipe.pinned:
        try:
            version, banner = recipe.working_version(os.environ)
            tool = recipe.tool(version, recipe.vet(), banner)
            return tried(recipe, tool) if recipe.try_on_path else tool
        except UnavailableError as error:
            needed = f"{recipe.title} {recipe.minimum} or later is needed. On PATH, {error}."
    try:
        return cached_tool(recipe, require(recipe.needs).settings if recipe.needs else Settings())
    except (UnavailableError, OSError) as error:
        hint = " (NEUROCORES_CACHE chooses another folder)" if isinstance(error, OSError) else ""
        raise InputError(
            f"{needed} Installing it failed: {error}{hint}. To supply it yourself, {recipe.advice}."
        ) from error
