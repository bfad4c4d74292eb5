"""Pages in the browser. Each app builds on `pages`, and is served by `serving` behind `guard`."""
