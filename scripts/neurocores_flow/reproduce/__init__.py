# SPDX-License-Identifier: Apache-2.0
"""What the papers' experiments share. Each core lists its own in `cores/CORE/experiments`."""
