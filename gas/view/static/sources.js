// Where a fight comes from: the page's own file, or the server that sent the page.
//
// Both have `start(view)`, `pin()` and `why(number, place)`. With no `place`, `why` is about the
// whole step. It gives `{text, rules, reads}`, or null for a step that has been forgotten.

import { Fight, countWhile } from "fight";

const PAUSES = { live: 100, playing: 500, over: 0 }; // milliseconds between two questions
const MOST_BATCHES = 25; // fetched before drawing, in case a game outruns the page for good

function fightOf(steps, fight = new Fight()) {
  for (const step of steps.slice(fight.steps.length)) fight.add(step);
  return fight;
}

export class FileSource {
  constructor(base64) {
    this.base64 = base64;
  }

  async start(view) {
    const bytes = Uint8Array.from(atob(this.base64), (each) => each.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    const { header, steps, ...tables } = await new Response(stream).json();
    this.tables = tables;
    view.receive(fightOf(steps), header);
  }

  pin() {}

  async why(number, place = null) {
    const { answers, whys, rules } = this.tables;
    const [text, listed, reads] = whys[answers[number][place === null ? 0 : place + 1]];
    return { text, rules: listed.map((each) => rules[each]), reads };
  }
}

async function ask(question) {
  const response = await fetch(question);
  if (!response.ok) throw new Error(response.statusText);
  return response.json();
}

export class ServerSource {
  #steps = [];
  #fight = new Fight();
  #tags; // They are sent only when they may have changed.
  #forgotten = 0; // the number of the last step that the server has forgotten
  #remnants = 0; // forgotten steps that it sent all the same, for their rows that still hold

  async start(view) {
    while (view.header?.state !== "over") {
      let update = null;
      if (!view.frozen) {
        update = await this.#pull();
        // A reader who froze the page meanwhile must not see it move.
        if (!view.frozen) view.receive(this.#build(), update.header);
      }
      const pause = update?.more ? 0 : PAUSES[view.header.state];
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  }

  #countUpTo(number) {
    return countWhile(this.#steps, ([each]) => each <= number);
  }

  async #pull() {
    // Starting again is how the page lets go of what the server has forgotten.
    const isStale = this.#countUpTo(this.#forgotten) - this.#remnants > this.#steps.length / 2;
    let after = isStale ? 0 : this.#steps.at(-1)?.[0] ?? 0;
    for (let batch = 1; ; batch++) {
      const { header, keep, steps, more } = await ask(`steps/${after}`);
      const kept = after && this.#countUpTo(keep);
      if (kept < this.#steps.length) this.#fight = new Fight();
      this.#steps = this.#steps.slice(0, kept).concat(steps);
      this.#forgotten = header.forgotten;
      this.#tags = header.tags ??= this.#tags;
      if (!kept) this.#remnants = this.#countUpTo(header.forgotten);
      after = this.#steps.at(-1)?.[0] ?? 0;
      if (more && header.state === "over") header.state = "playing";
      if (!more || batch === MOST_BATCHES) return { header, more };
    }
  }

  #build() {
    return fightOf(this.#steps, this.#fight);
  }

  pin() {
    ask("pin").catch(() => {}); // If the game has gone, the next question says so.
  }

  why(number, place = null) {
    return ask(place === null ? `why/${number}` : `why/${number}/${place}`);
  }
}
