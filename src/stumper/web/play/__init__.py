"""Playing any pencil puzzle in the browser. Nothing here knows a genre: input follows from `pencil.targets`."""
