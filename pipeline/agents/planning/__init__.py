"""Routes and tree search, for the agents that plan."""
