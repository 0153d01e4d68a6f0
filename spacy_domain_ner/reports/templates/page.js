"use strict";
// Users' text only ever goes into text nodes and attributes, never into markup.
const PASSAGES_A_PAGE = 100;
const ENTITIES_A_STEP = 200;

const byId = (id) => document.getElementById(id);
const number = (count) => count.toLocaleString("en");
const fold = (text) => text.normalize("NFKC").toLowerCase().replace(/[\s_-]/g, "");

const data = JSON.parse(byId("data").textContent);
const labels = new Map(
  data.labels.map(([code, name], i) => [code, { code, name, shown: true, hue: (205 + (i * 360) / data.labels.length) % 360 }]),
);
const entities = data.entities.map(([name, label, spellings]) => ({
  name, spellings, label: labels.get(label), key: [name, ...spellings].map(fold).join("\n"), count: 0,
}));
const passages = data.passages.map(([text, source, location, role, marks]) => ({
  text, location, role, source: data.sources[source],
  marks: marks.map(([start, end, entity, confidence, value]) => ({ start, end, confidence, value, entity: entities[entity] })),
}));
const view = { least: 0, chosen: null, first: 0, passages: [], listed: ENTITIES_A_STEP };

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function coloured(node, label) {
  node.style.setProperty("--hue", label.hue);
  return node;
}

const isSure = (mark) => (mark.confidence ?? 1) >= view.least;
const isShown = (mark) => mark.entity.label.shown && isSure(mark);

function drawLegend() {
  for (const label of labels.values()) {
    const box = element("input", { type: "checkbox", checked: true, value: label.code });
    box.onchange = () => { label.shown = box.checked; refresh(); };
    label.counter = element("span", { className: "count" });
    byId("legend").append(coloured(element("label", {}, box, ` ${label.code} ${label.name} `, label.counter), label));
  }
}

function countMentions() {
  for (const counted of [...entities, ...labels.values()]) counted.count = 0;
  for (const passage of passages) {
    for (const mark of passage.marks.filter(isSure)) {
      mark.entity.count++;
      mark.entity.label.count++;
    }
  }
  for (const label of labels.values()) label.counter.textContent = number(label.count);
}

function drawInventory() {
  const query = fold(byId("search").value);
  const matches = entities.filter((entity) => entity.count && entity.label.shown && entity.key.includes(query));
  matches.sort((a, b) => b.count - a.count);
  byId("inventory-count").textContent = `Distinct entities: ${number(matches.length)}`;
  byId("inventory").replaceChildren(...matches.slice(0, view.listed).map(entityButton));
  if (matches.length > view.listed) {
    const onclick = () => { view.listed += ENTITIES_A_STEP; drawInventory(); };
    byId("inventory").append(element("button", { id: "more", onclick }, "More…"));
  }
}

function entityButton(entity) {
  const button = element(
    "button",
    { entity, title: entity.spellings.join(", "), onclick: () => choose(entity === view.chosen ? null : entity) },
    element("span", { className: "name" }, entity.name),
    coloured(element("span", { className: "label" }, entity.label.code), entity.label),
    element("span", { className: "count" }, number(entity.count)),
  );
  button.setAttribute("aria-pressed", entity === view.chosen);
  return button;
}

function choose(entity) {
  view.chosen = entity;
  for (const button of byId("inventory").querySelectorAll("[aria-pressed]")) {
    button.setAttribute("aria-pressed", button.entity === entity);
  }
  selectPassages();
}

function selectPassages() {
  const all = byId("plain").checked && !view.chosen;
  const wanted = (mark) => isShown(mark) && (!view.chosen || mark.entity === view.chosen);
  view.passages = passages.filter((passage) => all || passage.marks.some(wanted));
  drawPassages(0);
}

function drawPassages(first) {
  view.first = first;
  const page = view.passages.slice(first, first + PASSAGES_A_PAGE);
  const last = first + page.length;
  const range = page.length ? `Passages ${number(first + 1)}–${number(last)} of ${number(view.passages.length)}` : "No passages";
  byId("status").textContent = view.chosen ? `${range} with ${view.chosen.name}` : range;
  byId("clear").hidden = !view.chosen;
  byId("previous").disabled = first === 0;
  byId("next").disabled = last === view.passages.length;
  byId("passages").replaceChildren();
  page.forEach((passage, i) => {
    if (passage.source && passage.source !== page[i - 1]?.source) byId("passages").append(element("h2", {}, passage.source));
    const place = element("span", { className: "place" }, [passage.location, passage.role].filter(Boolean).join(" · "));
    byId("passages").append(element("article", {}, place, highlighted(passage)));
  });
  byId("passages").scrollTop = 0;
  byId("passages").querySelector(".chosen")?.scrollIntoView({ block: "nearest" });
}

function highlighted(passage) {
  const characters = Array.from(passage.text); // offsets count code points, not UTF-16 units
  const slice = (start, end) => characters.slice(start, end).join("");
  const paragraph = element("p", {});
  let position = 0;
  for (const { start, end, entity, confidence, value } of passage.marks.filter(isShown)) {
    const title = [value, confidence === null ? "" : `confidence ${confidence}`].filter(Boolean).join("\n");
    const className = entity === view.chosen ? "chosen" : "";
    const mark = element("mark", { title, className, onclick: () => choose(entity) }, slice(start, end));
    mark.dataset.label = entity.label.code;
    paragraph.append(slice(position, start), coloured(mark, entity.label));
    position = end;
  }
  paragraph.append(slice(position));
  return paragraph;
}

function refresh() {
  view.least = byId("confidence").valueAsNumber;
  byId("confidence-shown").textContent = view.least.toFixed(2);
  countMentions();
  drawInventory();
  selectPassages();
}

byId("confidence").oninput = refresh;
byId("plain").onchange = selectPassages;
byId("search").oninput = drawInventory;
byId("clear").onclick = () => choose(null);
byId("previous").onclick = () => drawPassages(view.first - PASSAGES_A_PAGE);
byId("next").onclick = () => drawPassages(view.first + PASSAGES_A_PAGE);
drawLegend();
refresh();
