"""One file a genre, in folders by kind. A file is named as on puzz.link, with `_` for `-`, and exports `GENRE`."""
