// Putting the parts of the page together.

import { listenToCommands } from "commands";
import { byId } from "dom";
import { Panel } from "panel";
import { listenToPointer } from "pointer";
import { FileSource, ServerSource } from "sources";
import { Timeline } from "timeline";
import { drawToolbar, listenToToolbar } from "toolbar";
import { View } from "view";

const embedded = byId("fight").textContent.trim();
const view = new View(embedded ? new FileSource(embedded) : new ServerSource(), draw);
const timeline = new Timeline(view);
const panel = new Panel(view);
let isListening = false;

function draw() {
  if (!isListening) {
    isListening = true;
    listenToCommands(view);
    listenToPointer(view, timeline);
    listenToToolbar(view);
    byId("scroller").focus();
  }
  drawToolbar(view);
  timeline.draw();
  panel.draw();
}

view.source.start(view).catch((error) => {
  if (view.header) view.change({ problem: "Disconnected" });
  else byId("title").textContent = `The fight could not be read (${error.message})`;
});
