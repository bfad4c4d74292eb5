// Clicks and drags, by mouse, pen or finger.

import { clearOf, emptyOf, valuesOf } from "./places.js";

const DRAG = 0.3;
const STRIDE = 0.1;
/** A cell with more values than this is picked by the first click, and stepped by later ones. */
const FEW = 2;

export const nextAt = (history, target) => (history.choiceAt(target) + 1) % target.choices.length;
export const toggledEmpty = (history, target) =>
  history.choiceAt(target) === emptyOf(target) ? clearOf(target) : emptyOf(target);

/** Each kind of drag gives a function to call with every point that it passes. */
function filling(places, history, start, marking) {
  let label;
  return (point) => {
    const { x, y } = places.centre(point);
    const cell = places.at(x, y);
    if (!cell) return;
    const copied = valuesOf(cell) > FEW ? history.choiceAt(cell) : nextAt(history, cell);
    label ??= cell.choices[marking ? toggledEmpty(history, cell) : copied].label;
    const choice = cell.choices.findIndex((each) => each.label === label);
    if (choice >= 0) history.choose(cell, choice);
  };
}

function drawing(places, history, start, marking) {
  let node = places.node(start);
  let last, erasing;
  return (point) => {
    const next = places.node(point);
    // A drag has to come near a node, so that it does not flicker half way.
    if (Math.hypot(point.x - next.x, point.y - next.y) > 0.45) return;
    const isNeighbour = Math.abs(next.x - node.x) + Math.abs(next.y - node.y) === 1;
    const edge = isNeighbour && places.at((node.x + next.x) / 2, (node.y + next.y) / 2);
    node = next;
    if (!edge || edge === last) return;
    last = edge;
    const now = history.choiceAt(edge);
    erasing ??= now === (marking ? emptyOf(edge) : valuesOf(edge) - 1);
    const drawn = now < valuesOf(edge) ? Math.min(now + 1, valuesOf(edge) - 1) : 0;
    history.choose(edge, erasing ? clearOf(edge) : marking ? emptyOf(edge) : drawn);
  };
}

function enclosing(places, history) {
  const inside = new Set();
  return (point) => {
    const { x, y } = places.centre(point);
    if (!places.holds(point) || inside.has(`${x},${y}`)) return;
    inside.add(`${x},${y}`);
    for (const [dx, dy] of [[1, 0], [-1, 0], [0, 1], [0, -1]]) {
      const border = places.at(x + dx / 2, y + dy / 2);
      if (border) history.choose(border, inside.has(`${x + dx},${y + dy}`) ? clearOf(border) : 0);
    }
  };
}

function dragFrom(places, start, marking) {
  if (!places.edgeKind) return filling;
  if (places.edgeKind === "link") return marking && places.hasCells ? filling : drawing;
  if (places.offGrid(start) < 0.22) return drawing;
  return places.hasCells ? filling : places.edgeKind === "border" && !marking ? enclosing : drawing;
}

export function followPointer(board, places, history, { pointOf, cursor, hover }) {
  let press = null;

  board.addEventListener("contextmenu", (event) => event.preventDefault());
  board.addEventListener("pointerdown", (event) => {
    // A second finger is a pinch.
    press = event.isPrimary ? { start: pointOf(event), marking: event.button === 2 || event.ctrlKey } : null;
    board.setPointerCapture(event.pointerId);
    history.close();
  });
  board.addEventListener("pointermove", (event) => {
    const point = pointOf(event);
    hover(press || event.pointerType === "touch" ? null : places.clicked(point));
    if (!press || (!press.drag && Math.hypot(point.x - press.start.x, point.y - press.start.y) < DRAG)) return;
    press.drag ??= dragFrom(places, press.start, press.marking)(places, history, press.start, press.marking);
    // A quick hand skips cells between two events.
    const from = press.last ?? press.start;
    const strides = Math.max(1, Math.ceil(Math.hypot(point.x - from.x, point.y - from.y) / STRIDE));
    for (let at = 0; at <= strides; at++) {
      press.drag({ x: from.x + ((point.x - from.x) * at) / strides, y: from.y + ((point.y - from.y) * at) / strides });
    }
    press.last = point;
  });
  board.addEventListener("pointerup", () => {
    if (press && !press.drag) {
      const target = places.clicked(press.start);
      const picks = target?.kind === "cell" && valuesOf(target) > FEW && cursor.target !== target;
      if (target && press.marking) history.choose(target, toggledEmpty(history, target));
      else if (target && !picks) history.choose(target, nextAt(history, target));
      const takesValues = target?.kind === "cell" && valuesOf(target) > 1;
      if (places.holds(press.start)) cursor.put(places.centre(press.start), takesValues);
    }
    press = null;
    history.close();
  });
  board.addEventListener("pointercancel", () => (press = null));
  board.addEventListener("pointerleave", () => hover(null));
}
