# SPDX-License-Identifier: Apache-2.0
"""A usable tool, and the environment it runs in."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Settings:
    """Changes to the environment, as (variable, value) pairs."""

    search_paths: tuple[tuple[str, Path], ...] = ()  # each goes in front of its variable's folders
    variables: tuple[tuple[str, str], ...] = ()

    def __add__(self, other: "Settings") -> "Settings":
        return Settings(self.search_paths + other.search_paths, self.variables + other.variables)

    def apply(self, base: Mapping[str, str]) -> dict[str, str]:
        environment = {**base, **dict(self.variables)}
        for variable, folder in self.search_paths:
            # An empty entry would put the working directory on the search path.
            entries = [str(folder), *filter(None, environment.get(variable, "").split(os.pathsep))]
            environment[variable] = os.pathsep.join(dict.fromkeys(entries))
        return environment


@dataclass(frozen=True)
class Tool:
    name: str
    version: str
    settings: Settings = Settings()
    # Tells apart two builds of one version. What a tool made is kept under this.
    identity: str = ""

    def environment(self, base: Mapping[str, str] | None = None) -> dict[str, str]:
        """Return a copy of `base`, by default os.environ, with the tool on its PATH."""
        return self.settings.apply(os.environ if base is None else base)
