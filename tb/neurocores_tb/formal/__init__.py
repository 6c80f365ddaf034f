"""What is proved of the blocks: the rules, a harness for each block, and the list of proofs."""
