// Picking a puzzle.

import { byId, say, visit } from "./server.js";

const LARGEST_FILE = 1_000_000;

byId("open").addEventListener("submit", (event) => {
  event.preventDefault();
  visit("/open", { source: byId("source").value });
});

byId("file").addEventListener("change", async ({ target: { files: [file] } }) => {
  if (file?.size > LARGEST_FILE) say("That file is over 1 MB. Pick a pzprv3 file.");
  else if (file) visit("/open", { source: await file.text() });
});

byId("find").addEventListener("input", ({ target }) => {
  const wanted = target.value.trim().toLowerCase();
  for (const card of document.querySelectorAll("[data-words]")) card.hidden = !card.dataset.words.includes(wanted);
});

for (const link of document.querySelectorAll("[data-genre]")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    const wish = { genre: link.dataset.genre, difficulty: byId("difficulty").value, side: +byId("side").value || null };
    visit("/fresh", wish, "Making a puzzle. A large or hard one can take a minute…");
  });
}
