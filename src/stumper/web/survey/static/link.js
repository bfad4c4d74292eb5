// Talking to the server behind this participant's link.

const PATIENCE = 15_000;

/** The server's reply, or null if there was none and it is worth asking again. */
export async function post(route, body = {}, keepalive = false) {
  try {
    const response = await fetch(`${location.pathname}/${route}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout?.(PATIENCE),
      keepalive,
    });
    const reply = await response.json();
    return reply.state ? reply : null;
  } catch {
    return null;
  }
}

/** Go on to whatever the link now shows. */
export function moveOn() {
  location.replace(`${location.pathname}?language=${document.documentElement.lang}&at=${Date.now()}`);
}

/** Post until it gets through, showing the alert in `place` meanwhile. */
export async function insist(place, route, body) {
  while (!(await post(route, body))) {
    place.querySelector("[role=alert]").hidden = false;
    await new Promise((resume) => setTimeout(resume, 2000));
  }
}
