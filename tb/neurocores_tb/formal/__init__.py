# SPDX-License-Identifier: Apache-2.0
"""What is proved of the blocks: the rules, a harness for each block, and the list of proofs."""
