# SPDX-License-Identifier: Apache-2.0
"""A fitted estimator as a folder that stands alone. docs/export.md describes it."""

from neurocores_flow.export.contents import contents
from neurocores_flow.export.design import Export
from neurocores_flow.export.folder import write_folder
from neurocores_flow.export.names import checked_name, default_name
from neurocores_flow.export.options import Options
from neurocores_flow.export.vectors import Vectors

__all__ = [
    "Export",
    "Options",
    "Vectors",
    "checked_name",
    "contents",
    "default_name",
    "write_folder",
]
