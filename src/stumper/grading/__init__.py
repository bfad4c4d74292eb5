"""Find the answer in a response, evaluate it and compare it with the gold."""
