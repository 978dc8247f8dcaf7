/** @template {object} Events What the listeners of each event are given. */
export class Listeners {
  /** @type {Set<{name: keyof Events, listener: (detail: any) => void}>} */
  #all = new Set();

  /** @type {<Name extends keyof Events>(name: Name, listener: (detail: Events[Name]) => void) => () => void} */
  add(name, listener) {
    const subscription = { name, listener };
    this.#all.add(subscription);
    return () => void this.#all.delete(subscription);
  }

  /** @type {<Name extends keyof Events>(name: Name, detail: Events[Name]) => void} */
  emit(name, detail) {
    for (const subscription of [...this.#all]) {
      if (subscription.name !== name || !this.#all.has(subscription)) continue;
      try {
        subscription.listener(detail);
      } catch (error) {
        // A listener's failure must cost the race nothing.
        console.error(error);
      }
    }
  }
}
