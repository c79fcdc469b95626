// What the mouse does on the timeline.

import { byId, element } from "dom";
import { entryAt, isEnd } from "fight";
import { headline, periodText } from "words";

const CLICK_SLACK = 4; // pixels that a pointer may move in a click
const WHEEL_ZOOM = 0.004;

function pointIn(canvas, event) {
  const { left, top } = canvas.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

/** `begin(x, event)` gives `{move(x), click(x, y)}`. A press that hardly moves is a click. */
function onDrag(canvas, view, begin) {
  canvas.onpointerdown = (down) => {
    if (down.button !== 0) return;
    view.freeze();
    const [startX, startY] = pointIn(canvas, down);
    const { move, click = move } = begin(startX, down);
    let hasMoved = false;
    const moved = (event) => {
      const [x] = pointIn(canvas, event);
      hasMoved ||= Math.abs(x - startX) > CLICK_SLACK;
      if (hasMoved) move(x);
    };
    canvas.setPointerCapture(down.pointerId);
    canvas.addEventListener("pointermove", moved);
    canvas.onpointerup = () => hasMoved || click(startX, startY);
    canvas.onlostpointercapture = () => {
      canvas.removeEventListener("pointermove", moved);
      canvas.onpointerup = null;
      byId("scroller").focus({ preventScroll: true });
    };
  };
}

function showTooltip(view, entry, event) {
  const tooltip = byId("tooltip");
  tooltip.hidden = !entry;
  byId("lanes").classList.toggle("pointing", Boolean(entry));
  if (!entry) return;
  const reason = (entry.kind === "press" ? entry.span.last : entry).detail.reason;
  tooltip.replaceChildren(
    element("b", {}, headline(view, entry)),
    element("div", {}, reason, entry.kind === "effect" && entry.detail.off),
    element("div.muted", {}, periodText(view, entry))
  );
  const left = Math.min(event.clientX + 12, innerWidth - tooltip.offsetWidth - 8);
  const top = Math.min(event.clientY + 16, innerHeight - tooltip.offsetHeight - 8);
  Object.assign(tooltip.style, { left: `${left}px`, top: `${top}px` });
}

export function listenToPointer(view, timeline) {
  const [lanes, ruler, overview] = ["lanes", "ruler", "overview"].map(byId);
  const momentAt = (x) => view.axis.momentAt(timeline.scale.place(x));
  const scrub = (x) => view.goTo(momentAt(Math.min(Math.max(x, 0), lanes.clientWidth)));

  const stretchFrom = (startX) => ({
    move(x) {
      const ends = [startX, x].map((each) => view.axis.place(momentAt(each)));
      view.change({ stretch: ends.sort((one, other) => one - other), tab: "totals" });
    },
  });

  const panFrom = (lastX) => ({
    move(x) {
      view.pan((lastX - x) / timeline.scale.density);
      lastX = x;
    },
    click(x, y) {
      const { row, entry } = timeline.find(x, y);
      view.change({ rowId: row?.id });
      if (!entry) return scrub(x);
      const here = momentAt(x);
      const isWithin = entry.span && entryAt(entry.span.lane, here.number) === entry;
      view.select(entry, isWithin ? here : entry.step);
    },
  });

  onDrag(lanes, view, (x, event) => (event.shiftKey ? stretchFrom(x) : panFrom(x)));
  onDrag(ruler, view, (x, event) => (event.shiftKey ? stretchFrom(x) : { move: scrub }));
  onDrag(overview, view, () => ({
    move: (x) => view.pan(timeline.overview.scale.place(x) - (view.range[0] + view.range[1]) / 2),
  }));

  lanes.ondblclick = (event) => {
    const [x, y] = pointIn(lanes, event);
    const span = timeline.find(x, y).entry?.span;
    if (!span || !isEnd(span.last)) return view.zoom(4, timeline.scale.place(x));
    const [from, to] = [span.first, span.last].map((each) => view.axis.place(each.step));
    const margin = Math.max(to - from, 10 * view.axis.unit);
    view.show(from - margin, to - from + 2 * margin);
  };

  lanes.onpointermove = (event) =>
    showTooltip(view, !event.buttons && timeline.find(...pointIn(lanes, event)).entry, event);
  lanes.onpointerleave = () => showTooltip(view, null);

  // The labels are made anew at each drawing, so a click might start and end on different ones.
  byId("labels").onpointerdown = (event) => {
    const { row } = timeline.find(...pointIn(lanes, event));
    if (event.button !== 0 || !row) return;
    view.change({ rowId: row.id });
    if (!row.lane) view.toggleFold(row);
  };

  for (const canvas of [lanes, ruler, overview]) {
    const onWheel = (event) => {
      const sideways = event.shiftKey ? event.deltaX || event.deltaY : event.deltaX;
      if (event.shiftKey || Math.abs(sideways) > Math.abs(event.deltaY)) {
        view.pan(sideways / timeline.scale.density);
      } else if (event.ctrlKey || event.metaKey || canvas !== lanes) {
        const around = timeline.scale.place(pointIn(canvas, event)[0]);
        view.zoom(Math.exp(-event.deltaY * WHEEL_ZOOM), canvas === overview ? undefined : around);
      } else {
        return;
      }
      event.preventDefault();
    };
    canvas.addEventListener("wheel", onWheel, { passive: false });
  }
}
