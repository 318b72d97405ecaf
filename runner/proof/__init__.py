"""`plan --replay`: what past runs and evals give on the base and on the head."""
