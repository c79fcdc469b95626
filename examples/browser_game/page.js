// The socket, the clock and the drawing. The rules run in player.py, under Pyodide.

const $ = (selector, within = document) => within.querySelector(selector);
const cards = new Map();
let target = 1; // the scarecrow

// Holds each message for half of the chosen round trip, and keeps them in order.
function delayLine() {
  let last = Promise.resolve();
  return (deliver) => {
    const due = new Promise((resolve) => setTimeout(resolve, $("#latency").value / 2));
    last = Promise.all([last, due]).then(deliver);
  };
}

async function start() {
  const [pyodide, archive, game] = await Promise.all([
    loadPyodide(),
    fetch("python.zip").then((response) => response.arrayBuffer()),
    fetch("game.json").then((response) => response.text()),
  ]);
  pyodide.unpackArchive(archive, "zip");
  const [up, down] = [delayLine(), delayLine()];
  const player = pyodide.pyimport("player").Player(game, (text) => up(() => socket.send(text)));
  const client = player.client;

  const socket = new WebSocket(player.url, "gas.json");
  socket.onopen = () => client.open();
  socket.onmessage = ({ data }) => down(() => player.receive(data));
  socket.onclose = () => down(() => client.close());

  for (const button of document.querySelectorAll("[data-ability]")) {
    button.onclick = () => player.cast(button.dataset.ability, target);
  }
  $("#trap").onclick = () => {
    client.send("stun me");
    player.cast("fireball", target);
  };

  // A hidden tab gets no animation frames, and the server would drop it for its silence.
  let before = performance.now();
  setInterval(() => {
    const now = performance.now();
    draw(JSON.parse(player.tick((now - before) / 1000)));
    before = now;
  }, 1000 / 60);
}

function draw(scene) {
  $("#status").textContent = scene.connected
    ? `Connected, and predicting ${Math.round(scene.lead * 100) * 10} ms past the last update`
    : `Offline: ${scene.reason ?? "joining"}`;
  for (const [id, card] of cards) {
    if (scene.actors.some((actor) => actor.id === id)) continue;
    card.remove();
    cards.delete(id);
    if (target === id) target = 1;
  }
  scene.actors.forEach(drawActor);
  for (const [id, amount] of scene.hits) showHit(cards.get(id), amount);
  for (const button of document.querySelectorAll("[data-ability]")) {
    const left = scene.cooldowns[button.dataset.ability];
    $("small", button).textContent = left ? `${left.toFixed(1)} s` : "ready";
  }
  $("tbody").replaceChildren();
  for (const cast of scene.casts) {
    const row = $("tbody").insertRow();
    for (const text of cast) row.insertCell().textContent = text;
  }
}

function drawActor(actor) {
  if (!cards.has(actor.id)) {
    const card = $("template").content.firstElementChild.cloneNode(true);
    card.id = `actor-${actor.id}`;
    card.onclick = () => (target = actor.id);
    $("#actors").append(card);
    cards.set(actor.id, card);
  }
  const card = cards.get(actor.id);
  card.classList.toggle("mine", actor.mine);
  card.setAttribute("aria-pressed", actor.id === target);
  $("b", card).textContent = actor.mine ? `${actor.name} (you)` : actor.name;
  $("small", card).textContent = actor.states.join(", ");
  for (const name of ["health", "mana"]) {
    const [value, most] = actor[name];
    $(`.${name}`, card).textContent = Math.ceil(value);
    $(`.${name}`, card).style.setProperty("--full", `${(100 * value) / most}%`);
  }
}

function showHit(card, amount) {
  const number = document.createElement("i");
  number.textContent = `-${Math.round(amount)}`;
  number.onanimationend = () => number.remove();
  card?.append(number);
}

start().catch((error) => {
  $("#status").textContent = `Could not start: ${error.message}`;
  throw error;
});
