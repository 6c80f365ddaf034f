# SPDX-License-Identifier: Apache-2.0
"""Running tools and keeping their results: processes, the pool and the cache."""
