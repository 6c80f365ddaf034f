# SPDX-License-Identifier: Apache-2.0
"""Install conda-forge packages into a folder, with neither conda nor root."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

from neurocores_flow.tools._libraries import require_library
from neurocores_flow.tools._recipe import UnavailableError
from neurocores_flow.tools._tool import Settings

_RETRIES = 1
_INDEX_TIMEOUT_S = 15


@dataclass(frozen=True)
class CondaPackages:
    specs: tuple[str, ...]
    origin: str = "conda-forge"

    def install(self, prefix: Path, scratch: Path) -> None:
        require_library("rattler")
        import rattler
        from rattler import exceptions

        async def solve_and_install() -> None:
            client = rattler.Client.default_client(max_retries=_RETRIES, timeout=_INDEX_TIMEOUT_S)
            records = await rattler.solve(
                [self.origin],
                self.specs,
                gateway=rattler.Gateway(cache_dir=scratch / "index", client=client),
                virtual_packages=rattler.VirtualPackage.detect(),
            )
            await rattler.install(
                records,
                prefix,
                cache_dir=scratch / "packages",
                execute_link_scripts=True,  # GTK lists its icon loaders in one
                show_progress=False,
            )

        try:
            asyncio.run(solve_and_install())
        except exceptions.GatewayError as error:
            raise UnavailableError(f"no network connection to {self.origin}") from error
        except exceptions.SolverError as error:
            raise UnavailableError(f"{self.origin} has no build for this machine") from error
        except (exceptions.InstallerError, exceptions.IoError) as error:
            raise UnavailableError(" ".join(str(error).split())) from error

    def settings(self, prefix: Path) -> Settings:
        return Settings(search_paths=(("PATH", prefix / "bin"),))
