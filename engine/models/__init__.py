"""Everything between a role's request and a validated reply: providers, retries, budgets."""
