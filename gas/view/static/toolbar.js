// The title, the filters, the menu of rows, and the banner of the latest note.

import { byId, element, refill } from "dom";
import { KINDS } from "rows";
import { actorName, momentText } from "words";

function statusOf({ header, problem, frozen, fight }) {
  if (problem) return ["problem", problem];
  if (header.state === "live") return frozen ? ["frozen", "Frozen"] : ["live", "Live"];
  if (header.state === "over") return ["", ""];
  const share = (fight.steps.at(-1)?.time - header.start) / (header.end - header.start);
  return ["frozen", `Playing ${Math.floor(100 * share) || 0}%`];
}

/** In a running game only the latest note still applies. Otherwise the first error matters most. */
function bannerNote({ notes, state }) {
  return (state !== "live" && notes.find((each) => each.level === "error")) || notes.at(-1);
}

function namesIn(view, ...kinds) {
  const lanes = [...view.fight.actors.values()].flatMap((actor) => actor.lanes);
  return lanes.filter((lane) => kinds.includes(lane.kind)).map((lane) => lane.name);
}

const sortedOnce = (names) => [...new Set(names)].filter(Boolean).sort();

const SUGGESTIONS = {
  actor: (view) => [...view.fight.actors.keys()].map((id) => actorName(view, id)),
  name: (view) => [
    ...Object.keys(view.header.tags.ability),
    ...namesIn(view, "effect", "window", "press", "value"),
  ],
  tag: (view) => [
    ...Object.values(view.header.tags).flatMap((each) => Object.values(each).flat()),
    ...namesIn(view, "tag", "press"),
  ],
};

function drawMenu(view) {
  const checkbox = (kind, text, checked, set, member) => {
    const onchange = () => {
      if (!set.delete(member)) set.add(member);
      view.rearrange();
    };
    const box = element("input", { type: "checkbox", name: member, checked, onchange });
    return element(`label.${kind}`, {}, box, text);
  };
  const { hiddenKinds, graphs } = view;
  refill(
    byId("kinds"),
    [...KINDS].map(([kind, text]) =>
      checkbox(kind, text, !hiddenKinds.has(kind), hiddenKinds, kind)
    )
  );
  refill(
    byId("graphs"),
    sortedOnce(namesIn(view, "value")).map((name) =>
      checkbox("value", name, graphs.has(name), graphs, name)
    )
  );
}

export function listenToToolbar(view) {
  for (const [key, suggest] of Object.entries(SUGGESTIONS)) {
    const field = byId(key);
    const option = (value) => element("option", { value });
    field.oninput = () => view.setFilter(key, field.value);
    field.onfocus = () => refill(field.list, sortedOnce(suggest(view)).map(option));
  }
  const menu = byId("menu");
  menu.ontoggle = () => menu.open && drawMenu(view);
  document.addEventListener("pointerdown", ({ target }) => {
    menu.open &&= menu.contains(target);
  });
  byId("axis").onchange = ({ target }) => {
    view.setAxis(target.value);
    view.change();
  };
  byId("banner").onclick = () => view.showNote(bannerNote(view.header));
}

/** Text is set only when it differs, or a screen reader would read it out at every frame. */
function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

export function drawToolbar(view) {
  const { header } = view;
  document.title = `${header.title} – gas view`;
  setText("title", header.title);
  const [kind, status] = statusOf(view);
  byId("status").className = kind;
  setText("status", status);
  byId("freeze").hidden = header.state !== "live" || Boolean(view.problem);
  setText("freeze", view.frozen ? "Follow" : "Freeze");
  setText("moment", momentText(view, view.moment));
  if (byId("axis").value !== view.axis.name) byId("axis").value = view.axis.name;
  const note = bannerNote(header);
  byId("banner").hidden = !note || (note.level !== "error" && header.state !== "live");
  byId("banner").className = note?.level ?? "";
  setText("banner", note?.text.replace(/\s+/g, " ") ?? "");
}
