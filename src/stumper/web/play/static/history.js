// The choices made so far, with undo. A step is one click, key or drag, and maps targets to choices.

export class History extends EventTarget {
  #done = [];
  #undone = [];
  #open = null;
  #standing = new Map();

  constructor(targets, source) {
    super();
    this.targets = targets;
    this.source = source;
    this.byMove = new Map(targets.flatMap((it) => it.choices.map(({ move }, choice) => [move, [it, choice]])));
    try {
      const steps = JSON.parse(localStorage.getItem(source)) ?? [];
      this.#done = steps.map((step) => new Map(step.split(";").map((move) => this.byMove.get(move))));
    } catch {
      // Storage is forbidden, or holds moves that this version does not know. The puzzle starts afresh.
    }
    this.#restate();
  }

  get moves() {
    return this.#done.map((step) => [...step].map(([target, choice]) => target.choices[choice].move).join(";"));
  }

  get canUndo() {
    return this.#done.length > 0;
  }

  get canRedo() {
    return this.#undone.length > 0;
  }

  choiceAt(target) {
    return this.#standing.get(target) ?? target.first;
  }

  /** Choices join one step until `close`. */
  choose(target, choice) {
    if (!target || choice === this.choiceAt(target)) return;
    if (!this.#open) this.#done.push((this.#open = new Map()));
    this.#open.set(target, choice);
    this.#standing.set(target, choice);
    this.#undone = [];
    this.#changed();
  }

  close() {
    this.#open = null;
  }

  step(choices) {
    this.close();
    for (const [target, choice] of choices) this.choose(target, choice);
    this.close();
  }

  undo() {
    this.#shift(this.#done, this.#undone);
  }

  redo() {
    this.#shift(this.#undone, this.#done);
  }

  #shift(from, to) {
    this.close();
    if (!from.length) return;
    to.push(from.pop());
    this.#restate();
    this.#changed();
  }

  #restate() {
    this.#standing = new Map(this.#done.flatMap((step) => [...step]));
  }

  #changed() {
    // Once for all the choices of one event.
    this.announcing ??= Promise.resolve().then(() => {
      this.announcing = null;
      this.dispatchEvent(new Event("change"));
      try {
        localStorage.setItem(this.source, JSON.stringify(this.moves));
      } catch {
        // The moves then last as long as the page.
      }
    });
  }
}
