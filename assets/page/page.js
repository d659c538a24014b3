// Replays the games in the page's JSON. Text from a game reaches the page only through `textContent`.

/**
 * @typedef {[x: number, y: number, colour: "black" | "white" | null]} Change
 * @typedef {object} Step
 * @property {Change} [stone]
 * @property {Change[]} [setup]
 * @property {string[]} [comments]
 * @property {number} [ms]
 * @property {number} [points] The mover's own score.
 * @property {Change[][]} [lines]
 */

/**
 * @typedef {{chances: number, mark: string | null}} Assessment
 * @typedef {object} Game
 * @property {string} size
 * @property {number} height
 * @property {string | null} players
 * @property {string} rule
 * @property {string} result
 * @property {[number, number][]} row The winning row.
 * @property {Step[]} steps The start, and then each move.
 * @property {Assessment[]} [review] One for each step.
 */

const GRAPH = { width: 400, height: 110, inset: 6 };
/** The score that is drawn half way from the middle to the edge. Engines' scales differ, so there is no edge score. */
const HALF_WAY_POINTS = 300;

/** @type {{step: number, games: Game[]}} */
const data = JSON.parse(element("data").textContent ?? "");
const picker = /** @type {HTMLSelectElement} */ (element("games"));

/** What is on show: the position after `move`, or else a `line` played instead of that move. */
const view = { game: data.games[0], move: 0, line: /** @type {Change[] | null} */ (null) };

/** @param {string} id */
function element(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function shape(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.textContent = text;
  return made;
}

/**
 * @param {string} text
 * @param {() => void} action
 */
function button(text, action) {
  const made = document.createElement("button");
  made.textContent = text;
  made.addEventListener("click", action);
  return made;
}

/** @param {Change} change */
function pointName([x, y]) {
  return `${"abcdefghijklmnopqrstuvwxyz"[x]}${view.game.height - y}`;
}

/** @param {number} ms */
function duration(ms) {
  return ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`;
}

function lastMove() {
  return view.game.steps.length - 1;
}

/** The stones on show, each with its number. Those of a side line are numbered from 1, and the rest not at all. */
function stones() {
  /** @type {Map<string, {change: Change, label: string}>} */
  const found = new Map();
  const put = (/** @type {Change} */ change, label = "") => found.set(pointName(change), { change, label });
  const steps = view.game.steps.slice(0, view.line ? view.move : view.move + 1);
  for (const [number, step] of steps.entries()) {
    if (step.stone) put(step.stone, view.line ? "" : String(number));
    for (const change of step.setup ?? []) put(change);
  }
  for (const [index, change] of view.line?.entries() ?? []) put(change, String(index + 1));
  return found.values();
}

function drawBoard() {
  const at = (/** @type {number} */ x, /** @type {number} */ y) => ({ x: x * data.step, y: y * data.step });
  const shapes = [];
  for (const { change, label } of stones()) {
    const [x, y, colour] = change;
    if (!colour) continue;
    shapes.push(shape("use", { href: `#${colour}`, class: "stone", ...at(x, y) }));
    shapes.push(
      shape("text", { dy: ".35em", fill: colour === "black" ? "#fff" : "#111", ...at(x, y) }, label),
    );
  }
  const newest = view.line ? view.line[0] : view.game.steps[view.move].stone;
  if (newest) shapes.push(shape("use", { href: "#newest", ...at(newest[0], newest[1]) }));
  if (!view.line && view.move === lastMove()) {
    shapes.push(...view.game.row.map(([x, y]) => shape("use", { href: "#winning", ...at(x, y) })));
  }
  element("stones").replaceChildren(...shapes);
}

/** @param {number} move */
function graphX(move) {
  return GRAPH.inset + (move / Math.max(lastMove(), 1)) * (GRAPH.width - 2 * GRAPH.inset);
}

/** @param {number} share From 0 when White has won to 1 when Black has. */
function graphY(share) {
  return GRAPH.inset + (1 - share) * (GRAPH.height - 2 * GRAPH.inset);
}

/** The line of an even game, and that of the move on show. */
function graphGuides() {
  return [
    shape("path", { d: `M0 ${graphY(0.5)}H${GRAPH.width}`, stroke: "#999", "stroke-dasharray": 3 }),
    shape("path", { d: `M${graphX(view.move)} 0V${GRAPH.height}`, stroke: "var(--accent)", "stroke-width": 2 }),
  ];
}

/** @param {"black" | "white"} colour */
function scoreCurve(colour) {
  const places = view.game.steps.flatMap(({ stone, points }, move) => {
    if (stone?.[2] !== colour || points === undefined) return [];
    const lead = (colour === "black" ? points : -points) / (Math.abs(points) + HALF_WAY_POINTS);
    return { cx: graphX(move), cy: graphY((1 + lead) / 2) };
  });
  const [fill, stroke] = colour === "black" ? ["#111", "#111"] : ["#fff", "#777"];
  return [
    shape("polyline", { points: places.map(({ cx, cy }) => `${cx},${cy}`).join(" "), fill: "none", stroke }),
    ...places.map((place) => shape("circle", { ...place, r: 2.5, fill, stroke })),
  ];
}

function drawScores() {
  element("graph").replaceChildren(...graphGuides(), ...scoreCurve("white"), ...scoreCurve("black"));
  element("reading").textContent = "Each side's own scores. Up is good for Black.";
}

/** @param {Assessment[]} review */
function drawChances(review) {
  const { width, height } = GRAPH;
  const curve = review.map(({ chances }, move) => `${graphX(move)},${graphY(chances)}`).join(" ");
  const [left, right] = [graphY(review[0].chances), graphY(review[lastMove()].chances)];
  element("graph").replaceChildren(
    shape("polygon", {
      points: `0,${height} 0,${left} ${curve} ${width},${right} ${width},${height}`,
      fill: "#33353c",
    }),
    ...graphGuides(),
    ...review.flatMap(({ chances, mark }, move) =>
      mark
        ? shape("circle", { cx: graphX(move), cy: graphY(chances), r: 4, fill: "var(--fault)", stroke: "#fff" })
        : [],
    ),
  );
  element("reading").textContent = `Black's winning chances: ${Math.round(100 * review[view.move].chances)}%`;
}

function describeMove() {
  const { stone, ms, comments = [], lines = [] } = view.game.steps[view.move];
  const played = stone ? `: ${pointName(stone)}${ms === undefined ? "" : `, ${duration(ms)}`}` : "";
  element("counter").textContent = `Move ${view.move} of ${lastMove()}${played}`;
  element("comment").textContent = comments.join("\n");
  const choices = lines.map((line) => {
    const choice = button(`Instead: ${line.map(pointName).join(" ")}`, () =>
      show(view.move, view.line === line ? null : line),
    );
    choice.ariaPressed = String(view.line === line);
    return choice;
  });
  element("lines").replaceChildren(...choices);
}

function markMoveInList() {
  const list = element("moves");
  for (const [index, item] of list.querySelectorAll("button").entries()) {
    const isCurrent = index + 1 === view.move;
    item.ariaPressed = String(isCurrent);
    // Unlike scrollIntoView, this leaves the page itself where it is.
    if (isCurrent) list.scrollTop = item.offsetTop - list.clientHeight / 2;
  }
}

/**
 * @param {number} move
 * @param {Change[] | null} line
 */
function show(move, line = null) {
  view.move = Math.min(Math.max(move, 0), lastMove());
  view.line = line;
  drawBoard();
  if (view.game.review) drawChances(view.game.review);
  else drawScores();
  describeMove();
  markMoveInList();
}

/** @param {Game} game */
function listMoves(game) {
  return game.steps.flatMap(({ stone }, move) => {
    if (!stone) return [];
    const mark = game.review?.[move].mark;
    const choice = button(`${move}. ${pointName(stone)}${mark ? "?" : ""}`, () => show(move));
    if (mark) Object.assign(choice, { className: "marked", title: mark });
    const item = document.createElement("li");
    item.append(choice);
    return item;
  });
}

/** @param {number} index */
function openGame(index) {
  const game = data.games[index];
  if (!game) return;
  view.game = game;
  picker.selectedIndex = index;
  const board = /** @type {HTMLTemplateElement} */ (element(`board-${game.size}`));
  element("board").replaceChildren(board.content.cloneNode(true));
  element("board").firstElementChild?.append(shape("g", { id: "stones" }));
  element("players").textContent = game.players;
  element("summary").textContent = `${game.result} (${game.rule})`;
  element("chances").hidden = !game.review && game.steps.every(({ points }) => points === undefined);
  element("moves").replaceChildren(...listMoves(game));
  show(lastMove());
}

const controls = [
  { id: "first", key: "Home", action: () => show(0) },
  { id: "back", key: "ArrowLeft", action: () => show(view.move - 1) },
  { id: "forward", key: "ArrowRight", action: () => show(view.move + 1) },
  { id: "last", key: "End", action: () => show(lastMove()) },
  { key: "[", action: () => openGame(picker.selectedIndex - 1) },
  { key: "]", action: () => openGame(picker.selectedIndex + 1) },
];

function start() {
  for (const [index, { players, result }] of data.games.entries()) {
    picker.add(new Option(`${index + 1}. ${players ? `${players}. ` : ""}${result}`));
  }
  picker.hidden = data.games.length < 2;
  picker.addEventListener("change", () => openGame(picker.selectedIndex));
  for (const { id, action } of controls) {
    if (id) element(id).addEventListener("click", action);
  }
  document.addEventListener("keydown", (event) => {
    const control = controls.find(({ key }) => key === event.key);
    if (!control || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    control.action();
  });
  element("graph").addEventListener("click", (event) => {
    const { left, width } = element("graph").getBoundingClientRect();
    const x = ((event.clientX - left) / width) * GRAPH.width;
    show(Math.round((x - graphX(0)) / (graphX(1) - graphX(0))));
  });
  element("viewer").hidden = false;
  openGame(0);
}

if (data.games.length > 0) start();
