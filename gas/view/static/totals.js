// The panel of damage and healing by ability, over the selected stretch.

import { element, meter } from "dom";
import { countWhile } from "fight";
import { actorName, momentText, rounded } from "words";

const dealerOf = ({ detail }) => detail.caster || detail.source;

/** For each ability, `{name, dealers, sum, count, largest}`, with the greatest sum first. */
function add(hits) {
  const lines = new Map();
  for (const hit of hits) {
    const { name } = hit;
    if (!lines.has(name))
      lines.set(name, { name, dealers: new Set(), sum: 0, count: 0, largest: hit });
    const line = lines.get(name);
    line.dealers.add(dealerOf(hit));
    line.sum += Math.abs(hit.detail.amount);
    line.count += 1;
    if (Math.abs(hit.detail.amount) > Math.abs(line.largest.detail.amount)) line.largest = hit;
  }
  return [...lines.values()].sort((one, other) => other.sum - one.sum);
}

function table(view, kind, lines, seconds) {
  const cells = (tag, ...contents) => contents.map((each) => element(tag, {}, each));
  const figures = ({ sum, count }) => [
    rounded(sum, 1),
    String(count),
    seconds ? rounded(sum / seconds, 1) : "–",
  ];
  const row = (line) => {
    const { name, dealers, sum, largest } = line;
    const who = dealers.size > 1 ? `${dealers.size} actors` : actorName(view, dealerOf(largest));
    const link = element(
      "button.link",
      { title: "Go to the largest", onclick: () => view.select(largest, largest.step) },
      element("span.name", {}, name || "the game"),
      element("span.amount", {}, who)
    );
    const bar = meter(kind, sum / (lines[0].sum || 1));
    return element("tr", {}, cells("td", [link, bar], ...figures(line)));
  };
  const total = (key) => lines.reduce((sum, line) => sum + line[key], 0);
  const all = figures({ sum: total("sum"), count: total("count") });
  return element(
    `table.totals.${kind}`,
    {},
    element("thead", {}, element("tr", {}, cells("th", kind, "total", "hits", "per s"))),
    element("tbody", {}, lines.map(row)),
    element("tfoot", {}, element("tr", {}, cells("td", "all", ...all)))
  );
}

export function totalsPanel(view) {
  const { axis, filter, fight, header, stretch } = view;
  if (!header.health) {
    const text = "No attribute is called Health. Say which one is health with --health or health=.";
    return [element("p.muted", {}, text)];
  }
  const [from, to] = stretch ?? [axis.start, axis.end];
  const [first, last] = [from, to].map((each) => axis.momentAt(each));
  const isDealt = (hit) => filter.allowsActor(actorName(view, dealerOf(hit)));
  const hits = fight.hits
    .slice(
      countWhile(fight.hits, (hit) => axis.place(hit.step) < from - 1e-9),
      countWhile(fight.hits, (hit) => axis.place(hit.step) <= to + 1e-9)
    )
    .filter((hit) => (!filter.actors.length || isDealt(hit)) && filter.allows(hit));
  const seconds = axis.name === "time" ? to - from : last.time - first.time;
  const tables = Object.entries({
    damage: add(hits.filter((hit) => hit.detail.amount <= 0)),
    healing: add(hits.filter((hit) => hit.detail.amount > 0)),
  }).map(([kind, lines]) => lines.length > 0 && table(view, kind, lines, seconds));
  const title =
    stretch || header.forgotten
      ? `${momentText(view, first)} to ${momentText(view, last)}`
      : "Whole fight";
  const hint = stretch
    ? "Escape clears the stretch."
    : "Shift+drag, or press [ and ], for a stretch.";
  return [
    element("h2", {}, title),
    element("p.muted", {}, `Changes to ${header.health}. ${hint}`),
    ...(hits.length ? tables : [element("p", {}, "There is no damage or healing here.")]),
  ];
}
