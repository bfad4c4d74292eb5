"""The kinds of constraint that rules expand into. Each evaluates a partial board and serves the solver."""
