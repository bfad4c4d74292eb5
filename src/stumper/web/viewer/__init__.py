"""`stumper view`. Each page is a view and a template of one name, served by `app` or written out by `export`."""
