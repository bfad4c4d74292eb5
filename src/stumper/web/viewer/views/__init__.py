"""Each view turns a visit into what its template shows."""
