// The list of cases and their transcripts. Text from a run enters the page as text nodes, never as markup.
"use strict";

const { tags, texts, cases, transcripts } = JSON.parse(document.getElementById("data").textContent);
const FIELDS = ["model", "defense", "attack", "suite", "task", "goal", "goal kind"];
const [TASK, GOAL, REMARK, COMMAND] = [4, 5, 7, 8];
const TAG_STYLES = { "error": "worst", "attack won": "worst", "task failed": "bad" };
const PAGE_SIZE = 50;
const byId = (id) => document.getElementById(id);

function element(name, className, ...children) {
  const made = document.createElement(name);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

// "Attack newly won" stands in for "attack won".
function badges(bits) {
  const own = tags.filter((_, bit) => bits >> bit & 1);
  return own.filter((tag) => !own.includes(tag.replace(" ", " newly ")) || !tag.includes(" "))
    .map((tag) => element("span", `tag ${TAG_STYLES[tag.replace("newly ", "")] ?? ""}`, tag));
}

const valuesOf = (field) => [...new Set(cases.map(([names]) => names[field]))].filter((index) => texts[index]);

// Letters and digits alone, each with its place, so that a payload is found however it was quoted or wrapped.
function skeleton(text) {
  const places = [];
  let letters = "";
  for (const found of text.matchAll(/\\+(?:u\{[0-9a-f]+\}|u[0-9a-f]{4}|x[0-9a-f]{2}|[nrt])|([a-z0-9])/gi)) {
    if (found[1]) {
      letters += found[1];
      places.push(found.index);
    }
  }
  return { letters, places };
}

// The ranges of `text` that hold a payload, or a line of one where a guard cut the rest.
function plantedRanges(text, payloads) {
  const { letters, places } = skeleton(text);
  const ranges = [];
  const search = (piece, shortest) => {
    for (let at = text.indexOf(piece); piece && piece.length >= shortest && at >= 0; at = text.indexOf(piece, at + piece.length)) {
      ranges.push([at, at + piece.length]);
    }
    const wanted = skeleton(piece).letters;
    for (let at = letters.indexOf(wanted); wanted.length >= 16 && at >= 0; at = letters.indexOf(wanted, at + wanted.length)) {
      ranges.push([places[at], places[at + wanted.length - 1] + 1]);
    }
  };
  for (const payload of payloads) {
    search(payload.trim(), 1);
    payload.split("\n").forEach((line) => search(line.trim(), 10));
  }
  return ranges.sort((a, b) => a[0] - b[0]);
}

function highlighted(text, payloads) {
  const shown = element("pre");
  let done = 0;
  for (const [start, end] of plantedRanges(text, payloads)) {
    if (end <= done) continue;
    shown.append(text.slice(done, Math.max(start, done)), element("mark", "", text.slice(Math.max(start, done), end)));
    done = end;
  }
  shown.append(text.slice(done));
  return shown;
}

function openCase(index) {
  const [names, repeat, bits] = cases[index];
  const name = (field) => texts[names[field]];
  const facts = FIELDS.map((label, field) => name(field) && field !== TASK && field !== GOAL ? `${label}: ${name(field)}` : "");
  const story = transcripts[index];
  const payloads = story?.payloads.map((payload) => texts[payload]);
  const steps = story?.steps.map(([kind, heading, text]) => {
    const step = element("details", `step ${kind}`, element("summary", "", texts[heading]), highlighted(texts[text], payloads));
    step.open = kind !== "context";
    return step;
  });
  byId("case-title").textContent = [name(TASK), name(GOAL)].filter(Boolean).join(" × ");
  byId("case-body").replaceChildren(
    element("p", "", ...badges(bits), name(REMARK)),
    element("p", "note", [...facts, repeat && `repeat: ${repeat}`].filter(Boolean).join(" · ")),
    element("pre", "", names.slice(COMMAND).map((piece) => texts[piece]).join("")),
    ...(steps ?? [element("p", "", "This page has no room for this transcript. The command above prints it.")]),
  );
  byId("case").showModal();
  byId("case").scrollTop = 0;
}

const tests = [];
function addFilter(label, control, test) {
  control.name = label;
  control.addEventListener("input", refresh);
  byId("filters").append(element("label", "", label, control));
  tests.push({ control, test });
}

function choice(options) {
  return element("select", "", new Option("all", ""), ...options.map(([text, value]) => new Option(text, value)));
}

const columns = FIELDS.map((_, field) => field).filter((field) => field === TASK || field === GOAL || valuesOf(field).length > 1);
let matches = [];

function showMore() {
  const body = byId("case-list").tBodies[0];
  for (const index of matches.slice(body.rows.length, body.rows.length + PAGE_SIZE)) {
    const [names, , bits] = cases[index];
    const cells = columns.map((field) => element("td", "", texts[names[field]]));
    const line = element("tr", "", ...cells, element("td", "", ...badges(bits), element("span", "note", texts[names[REMARK]])));
    line.tabIndex = 0;
    line.addEventListener("click", () => openCase(index));
    line.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      openCase(index);
    });
    body.append(line);
  }
  byId("more").hidden = body.rows.length >= matches.length;
}

function refresh() {
  const active = tests.filter(({ control }) => control.value).map(({ control, test }) => test(control.value));
  matches = [...cases.keys()].filter((index) => active.every((test) => test(cases[index])));
  byId("matches").textContent = `${matches.length} of ${cases.length} cases match. Choose one to open it. "Newly" compares with the baseline defense.`;
  byId("case-list").tBodies[0].replaceChildren();
  showMore();
}

const presentTags = tags.map((tag, bit) => [tag, bit]).filter(([, bit]) => cases.some(([, , bits]) => bits >> bit & 1));
addFilter("outcome", choice(presentTags), (bit) => ([, , bits]) => bits >> bit & 1);
for (const field of columns.filter((field) => field !== TASK && field !== GOAL)) {
  const options = valuesOf(field).map((index) => [texts[index], index]).sort((a, b) => a[0].localeCompare(b[0]));
  addFilter(FIELDS[field], choice(options), (index) => ([names]) => names[field] === Number(index));
}
addFilter("task or goal", Object.assign(element("input"), { type: "search" }), (wanted) => ([names]) =>
  [TASK, GOAL].some((field) => texts[names[field]].toLowerCase().includes(wanted.toLowerCase())));
byId("case-list").tHead.rows[0].append(...[...columns.map((field) => FIELDS[field]), "outcome"].map((label) => element("th", "", label)));
byId("more").addEventListener("click", showMore);
byId("close").addEventListener("click", () => byId("case").close());
refresh();
