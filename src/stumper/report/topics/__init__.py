"""One module a topic, each with `sections(results)`, which gives none where the results have nothing on it."""
