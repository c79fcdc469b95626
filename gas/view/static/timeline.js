// The rows in sight: their labels as elements, and their lanes on one canvas.

import { areSame, byId, element, surface, theme } from "dom";
import { countWhile, entryAt } from "fight";
import { Painter, Scale, entryNear } from "paint";
import { lanesOf } from "rows";
import { Overview, drawMarkers, drawRuler, gridOf } from "ruler";
import { rounded } from "words";

const FOLDED_GRAPH = 14; // the pixels of a folded actor's row that go to its health

/** Where a lane is drawn within its row. */
function boxOf(row, lane) {
  if (row.lane) return { top: 0, height: row.height };
  if (lane.kind === "value") return { top: -1, height: FOLDED_GRAPH + 3 };
  return { top: FOLDED_GRAPH - 2, height: row.height - FOLDED_GRAPH + 2 };
}

export class Timeline {
  scroller = byId("scroller");
  canvas = byId("lanes");
  #revealed = {};
  #pictures = new Map(); // of the rows in sight, by id

  constructor(view) {
    this.view = view;
    this.overview = new Overview(view, byId("overview"));
    this.scroller.onscroll = () => view.header && view.change();
    new ResizeObserver(this.scroller.onscroll).observe(this.scroller);
  }

  get scale() {
    return new Scale(this.view.axis, this.view.range, this.canvas.clientWidth);
  }

  /** The row at a point of the canvas, and the entry drawn there. Either may be missing. */
  find(x, y) {
    const { view } = this;
    const top = y + this.scroller.scrollTop;
    const row = view.layout.rows[countWhile(view.layout.rows, (each) => each.top <= top) - 1];
    if (!row || top >= row.top + row.height) return {};
    const isOnGraph = top - row.top < FOLDED_GRAPH;
    const entry = lanesOf(view, row)
      .filter((lane) => row.lane || isOnGraph === (lane.kind === "value"))
      .map((lane) => entryNear(view, this.scale, lane, x))
      .find(Boolean);
    return { row, entry };
  }

  draw() {
    const { view, scroller, canvas } = this;
    const { rows, height } = view.layout;
    byId("empty").hidden = rows.length > 0;
    byId("content").style.height = `${Math.max(height, scroller.clientHeight)}px`;
    canvas.style.height = `${scroller.clientHeight}px`;
    this.#revealChoice();
    const { scrollTop, clientHeight } = scroller;
    const inSight = rows.slice(
      countWhile(rows, (row) => row.top + row.height <= scrollTop),
      countWhile(rows, (row) => row.top < scrollTop + clientHeight)
    );
    const { scale } = this;
    // The scroll bar narrows the lanes, and the strips above must match them.
    byId("ruler").parentElement.style.width = `${scale.width}px`;
    [canvas.dataset.from, canvas.dataset.to] = view.range;
    byId("labels").replaceChildren(...inSight.map((row) => this.#label(row)));
    this.#drawLanes(inSight, scale);
    drawRuler(view, byId("ruler"), scale);
    this.overview.draw();
  }

  /** Scroll to a row that has just been chosen, or whose entry has just been selected. */
  #revealChoice() {
    const { rowId, row, selection, layout } = this.view;
    if (selection && selection !== this.#revealed.selection) {
      const { actor, kind, span, parent } = selection;
      const lane = (span ?? parent)?.lane ?? actor.lane(kind);
      const own = layout.rows.filter((each) => each.actor === actor);
      this.#scrollTo(own.find((each) => each.lane === lane) ?? (own[0]?.folded && own[0]));
    }
    if (rowId !== this.#revealed.rowId) this.#scrollTo(row);
    this.#revealed = { rowId, selection };
    this.scroller.setAttribute("aria-activedescendant", row ? `row-${row.top}` : "");
  }

  #scrollTo(row) {
    const { scroller } = this;
    if (!row) return;
    const lowest = row.top + row.height - scroller.clientHeight;
    scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, lowest), row.top);
  }

  #label(row) {
    const { view } = this;
    const lane = row.lane ?? row.actor.lane("value", view.header.health);
    const isHealth = row.lane?.kind === "value" && lane.name === view.header.health;
    const value = row.lane || row.folded ? entryAt(lane, view.moment.number)?.detail.value : null;
    const label = element(
      `div.label.${isHealth ? "healing" : row.lane?.kind ?? "actor"}`,
      { id: `row-${row.top}`, title: row.label },
      element("span.name", {}, row.label),
      Number.isFinite(value) && element("span.amount", {}, rounded(value)),
      row.heading && element("span.kind", {}, row.heading)
    );
    label.setAttribute("role", "option");
    label.setAttribute("aria-selected", row.id === view.rowId);
    label.classList.toggle("folded", row.folded === true);
    label.dataset.actor = row.actor.id;
    Object.assign(label.style, { top: `${row.top}px`, height: `${row.height}px` });
    return label;
  }

  #drawLanes(rows, scale) {
    const { view } = this;
    const sheet = surface(this.canvas);
    const { pen, width, height } = sheet;
    const topOf = (row) => row.top - this.scroller.scrollTop;
    for (const row of rows) {
      if (row.id === view.rowId || !(row.lane || row.folded)) {
        pen.fillStyle = theme(row.id === view.rowId ? "chosen" : "raised");
        pen.fillRect(0, topOf(row), width, row.height);
      }
      pen.fillStyle = theme("line");
      if (!row.lane) pen.fillRect(0, topOf(row), width, 1);
    }
    pen.fillStyle = theme("grid");
    for (const { x } of gridOf(scale)) pen.fillRect(x, 0, 1, height);
    this.#pictures = new Map(rows.map((row) => [row.id, this.#picture(row, scale)]));
    for (const row of width ? rows : []) {
      const { canvas } = this.#pictures.get(row.id);
      const top = Math.round(topOf(row) * devicePixelRatio) / devicePixelRatio;
      pen.drawImage(
        canvas,
        0,
        top,
        canvas.width / devicePixelRatio,
        canvas.height / devicePixelRatio
      );
    }
    drawMarkers(view, sheet, scale);
  }

  /** A row is painted again only when it would look different, so scrolling and scrubbing copy. */
  #picture(row, scale) {
    const { view } = this;
    const selection = view.selection?.actor.id === row.actor.id && view.selection;
    const inputs = [row, view.axis, ...view.range, scale.width, devicePixelRatio, selection];
    const old = this.#pictures.get(row.id);
    if (old && areSame(old.inputs, inputs)) return old;
    const canvas = old?.canvas ?? element("canvas");
    const painter = new Painter(surface(canvas, scale.width, row.height).pen, scale, view);
    for (const lane of lanesOf(view, row)) painter.lane(lane, boxOf(row, lane));
    return { canvas, inputs };
  }
}
