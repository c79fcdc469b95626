// The side panel and its tabs.

import { areSame, byId, element, explanation, refill } from "dom";
import { statePanel } from "state";
import { totalsPanel } from "totals";
import { whyPanel } from "why";
import { momentText } from "words";

function notesPanel(view) {
  const { notes, state } = view.header;
  const shown = notes.map((note, index) => {
    const when = momentText(view, { number: note.step, time: note.time });
    const onclick = () => view.showNote(note);
    const link = element("button.link", { name: `note ${index}`, onclick }, when);
    return element(`section.note.${note.level}`, {}, link, explanation(note.text));
  });
  if (!notes.length) return [element("p.muted", {}, "Failures, errors and reloads appear here.")];
  return state === "live" ? shown.reverse() : shown;
}

/** Each tab's function, and the parts of the view that it shows. */
const TABS = {
  state: [statePanel, (view) => [view.layout, view.moment, view.rowId, view.axis]],
  why: [whyPanel, (view) => [view.selection, view.axis.name]],
  totals: [totalsPanel, (view) => [view.filter, view.stretch, view.axis]],
  notes: [notesPanel, (view) => [JSON.stringify(view.header.notes), view.axis.name]],
};

export class Panel {
  #buttons = document.querySelectorAll("[data-tab]");
  #shown = [];

  constructor(view) {
    this.view = view;
    for (const button of this.#buttons) {
      button.onclick = () => view.change({ tab: button.dataset.tab });
    }
    // While it follows a game, a button would be replaced before its click was over.
    byId("panel").onpointerdown = ({ target }) => target.closest("button") && view.freeze();
  }

  async draw() {
    const { view } = this;
    for (const button of this.#buttons) {
      button.setAttribute("aria-pressed", button.dataset.tab === view.tab);
      if (button.dataset.tab === "notes") button.dataset.count = view.header.notes.length || "";
    }
    const [fill, inputsOf] = TABS[view.tab];
    const [before, inputs] = [this.#shown, [view.tab, ...inputsOf(view)]];
    if (areSame(inputs, before)) return;
    this.#shown = inputs;
    const panel = byId("panel");
    panel.setAttribute("aria-busy", true);
    const children = await Promise.resolve(fill(view)).catch((error) => [
      element("p", {}, `The game or \`gas view\` did not answer (${error.message}).`),
    ]);
    if (this.#shown !== inputs) return;
    const hadFocus = panel.contains(document.activeElement);
    refill(panel, children);
    if (hadFocus && !panel.contains(document.activeElement)) panel.focus();
    if (view.tab !== before[0] || view.tab === "why") panel.scrollTop = 0;
    panel.setAttribute("aria-busy", false);
  }
}
