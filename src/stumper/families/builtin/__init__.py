"""One module a family. The registry finds each by its file name."""
