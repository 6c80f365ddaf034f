"""The user's cache folder, in which an install counts only once it is complete."""

import hashlib
import os
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from neurocores_flow.tools._recipe import Recipe, UnavailableError
from neurocores_flow.tools._tool import Tool


def cache_folder() -> Path:
    folder = Path(os.environ.get("NEUROCORES_CACHE") or user_cache_path("neurocores"))
    return folder.expanduser().resolve()


def cached_tool(recipe: Recipe) -> Tool:
    """The cache's copy of a tool, installed now if there is none."""
    cache = cache_folder()
    # Packages have their folder's path written into them, so a moved cache must not match.
    key = hashlib.sha256(f"{recipe.source!r} {cache}".encode()).hexdigest()[:8]
    prefix = cache / f"{recipe.name}-{key}"
    receipt = prefix / "neurocores-version"
    if not receipt.exists():
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{prefix}.lock"):
            if not receipt.exists():
                _install(recipe, prefix, receipt)
    try:
        return tried(recipe, recipe.tool(receipt.read_text(), recipe.source.settings(prefix)))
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


def _install(recipe: Recipe, prefix: Path, receipt: Path) -> None:
    print(f"Installing {recipe.title} from {recipe.source.origin} in {prefix}", file=sys.stderr)
    shutil.rmtree(prefix, ignore_errors=True)  # what an interrupted install left
    prefix.mkdir(exist_ok=True)
    # A new name each time, as a killed install's download may still be running.
    scratch = Path(tempfile.mkdtemp(prefix="downloads-", dir=prefix))
    recipe.source.install(prefix, scratch)
    draft = scratch / receipt.name
    settings = recipe.source.settings(prefix)
    version, _ = recipe.working_version(settings.apply(os.environ))
    draft.write_text(tried(recipe, recipe.tool(version, settings)).version)
    draft.replace(receipt)
    shutil.rmtree(scratch)
