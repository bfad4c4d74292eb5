// Consenting and withdrawing.

import { insist, moveOn } from "./link.js";

const byId = (id) => document.getElementById(id);

if (location.search) history.replaceState(null, "", location.pathname + location.hash);

byId("consent")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  await insist(event.target, "consent", { language: document.documentElement.lang });
  moveOn();
});

byId("withdraw")?.addEventListener("click", () => byId("withdrawing").showModal());

byId("erase")?.addEventListener("click", async () => {
  await insist(byId("withdrawing"), "withdraw");
  dispatchEvent(new Event("withdrawn"));
  moveOn();
});
