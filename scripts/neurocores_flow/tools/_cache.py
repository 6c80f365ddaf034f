# SPDX-License-Identifier: Apache-2.0
"""The user's cache folder, in which an install counts only once it is complete."""

import hashlib
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from neurocores_flow.tools._recipe import Recipe, Source, UnavailableError
from neurocores_flow.tools._tool import Settings, Tool


def cache_folder() -> Path:
    folder = Path(os.environ.get("NEUROCORES_CACHE") or user_cache_path("neurocores"))
    return folder.expanduser().resolve()


def install_once(
    name: str, title: str, source: Source, check: Callable[[Path], str]
) -> tuple[Path, str]:
    """Return the folder and the version of an install, making it now if there is none.

    `check` tries a new install, and returns its version or raises UnavailableError.
    """
    cache = cache_folder()
    # Packages have their folder's path written into them, so a moved cache must not match.
    key = hashlib.sha256(f"{source!r} {cache}".encode()).hexdigest()[:8]
    prefix = cache / f"{name}-{key}"
    receipt = prefix / "neurocores-version"
    if not receipt.exists():
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{prefix}.lock"):
            if not receipt.exists():
                print(f"Installing {title} from {source.origin} in {prefix}", file=sys.stderr)
                shutil.rmtree(prefix, ignore_errors=True)  # what an interrupted install left
                prefix.mkdir(exist_ok=True)
                # A new name each time, as a killed install's download may still be running.
                scratch = Path(tempfile.mkdtemp(prefix="downloads-", dir=prefix))
                source.install(prefix, scratch)
                (scratch / receipt.name).write_text(check(prefix))
                (scratch / receipt.name).replace(receipt)
                shutil.rmtree(scratch)
    return prefix, receipt.read_text()


def cached_tool(recipe: Recipe, base: Settings) -> Tool:
    """Return the cache's copy of a tool, installed now if need be. It runs with `base` too."""

    def check(prefix: Path) -> str:
        settings = base + recipe.source.settings(prefix)
        version, _ = recipe.working_version(settings.apply(os.environ))
        return tried(recipe, recipe.tool(version, settings)).version

    prefix, version = install_once(recipe.name, recipe.title, recipe.source, check)
    try:
        return tried(recipe, recipe.tool(version, base + recipe.source.settings(prefix)))
    except UnavailableError as error:
        raise UnavailableError(f"{error} (delete {prefix} to install it afresh)") from error


def tried(recipe: Recipe, tool: Tool) -> Tool:
    """Return the tool once it has done its small job. The cache remembers that it has."""
    key = hashlib.sha256(repr((tool, recipe.trial)).encode()).hexdigest()[:12]
    passed = cache_folder() / "tried" / f"{tool.name}-{key}"
    if not passed.exists():
        if failure := recipe.trial.failure(tool.environment()):
            raise UnavailableError(f"{recipe.program} fails a small job: {failure}")
        with suppress(OSError):  # a tool on PATH works with a cache that cannot be written
            passed.parent.mkdir(parents=True, exist_ok=True)
            passed.touch()
    return tool
