"""A plan with its proof, in each of the plan's formats."""
