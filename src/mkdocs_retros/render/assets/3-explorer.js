// The explorer: every friction item, filtered as the reader types. Authors' words are only ever set as text.
retros.widget("[data-rt-explorer]", async (box) => {
  "use strict";
  const STEP = 50, NONE = "-";
  const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
  const [form, list, count, more, clear, csv] = ["form", ".rt-entries", ".rt-count", "[data-more]", "[data-clear]", "[data-csv]"]
    .map((selector) => box.querySelector(selector));
  let data;
  try {
    data = await retros.load(box.dataset.rtExplorer);
  } catch (error) {
    count.append(` ${error.message}, so they are not filtered.`);
    return;
  }
  if (!box.isConnected) return;

  const items = data.items.map(([retro, line, anchor, date, stage, labels, inferred, side, caught, impact, themes, marked]) => {
    const [path, page, name, issue, pkg] = data.retros[retro];
    const text = marked.replaceAll("\x02", "");
    return {
      retro, path, line, date, stage, inferred, side, caught, impact, themes, marked, text, name, issue, pkg, labels,
      url: `${page}#${anchor}`,
      haystack: `${text} ${name} ${path}`.toLowerCase(),
      facets: {
        label: labels, caught: [caught ?? NONE], package: [pkg], theme: themes.length ? themes : [NONE],
        side: side === "user" ? [side] : [side, "counted"],
      },
    };
  });
  const FACETS = ["label", "caught", "side", "package", "theme"];
  let found = [];

  // An item counts toward a facet's options when every other filter lets it through.
  function filter(query) {
    const words = retros.words(query), wanted = FACETS.map((name) => query.getAll(name));
    const counts = Object.fromEntries(FACETS.map((name) => [name, new Map()]));
    found = [];
    for (const item of items) {
      if (!words.every((word) => item.haystack.includes(word)) || !retros.inDates(item.date, query)) continue;
      const failed = FACETS.filter((name, n) => wanted[n].length && !item.facets[name].some((value) => wanted[n].includes(value)));
      if (failed.length > 1) continue;
      for (const name of failed.length ? failed : FACETS) {
        for (const value of item.facets[name]) counts[name].set(value, (counts[name].get(value) ?? 0) + 1);
      }
      if (!failed.length) found.push(item);
    }
    showCounts(counts);
    count.textContent = `${found.length.toLocaleString("en")} of ${retros.plural(items.length, "item")}`
      + `, in ${retros.plural(new Set(found.map((item) => item.retro)).size, "retro")}`;
    clear.hidden = !query.toString();
    csv.hidden = !found.length;
    list.replaceChildren();
    showMore(Math.max(Number(form.elements.rows.value) || 0, STEP));
  }

  function showCounts(counts) {
    for (const input of form.querySelectorAll("[name=label]")) input.parentNode.querySelector("b").textContent = counts.label.get(input.value) ?? 0;
    for (const option of form.querySelectorAll("option:not([value=''])")) {
      option.dataset.name ??= option.text;
      option.text = `${option.dataset.name} (${counts[option.parentNode.name].get(option.value) ?? 0})`;
    }
  }

  function showMore(number) {
    const next = found.slice(list.children.length, list.children.length + number).map(entry);
    list.append(...next);
    more.hidden = list.children.length >= found.length;
    return next[0];
  }

  function make(tag, className, ...children) {
    const element = document.createElement(tag);
    if (className) element.className = className;
    element.append(...children.filter(Boolean));
    return element;
  }
  const link = (url, text) => Object.assign(make("a", "", text), { href: new URL(box.dataset.root + url, new URL(".", location.href)).href });
  const day = (date) => (date ? `${Number(date.slice(8))} ${MONTHS[date.slice(5, 7) - 1]} ${date.slice(0, 4)}` : "undated");
  function coloured(element, label) {
    element.style.setProperty("--c", data.labels[label][1]);
    return element;
  }

  function entry(item) {
    const chips = item.labels.filter((label) => label !== NONE).map((label) =>
      coloured(make("span", item.inferred ? "rt-chip rt-inferred" : "rt-chip", data.labels[label][0], item.inferred && make("i", "", " inferred")), label));
    const facts = make("div", "rt-facts", ...chips, item.side === "user" && make("span", "rt-kind", "user side"),
      item.caught && make("span", "", data.catchers[item.caught]), link(item.url, item.name), make("span", "", day(item.date)));
    const text = make("p", "", ...item.marked.split("\x02").map((part, n) => (n % 2 ? make("code", "", part) : part)));
    const themes = item.themes.map((id) => make("span", "rt-again", link(data.themes[id][1], data.themes[id][0])));
    return coloured(make("li", "rt-entry", facts, text, ...themes), item.labels[0]);
  }

  function download() {
    const known = (value) => value !== NONE;
    const rows = found.map((item) => [
      item.path, item.line, item.url, item.issue, known(item.pkg) ? item.pkg : "", item.date, item.stage, item.labels.filter(known).join(" "),
      item.inferred, item.side, item.caught, item.impact, item.themes.join(" "), item.text,
    ]);
    // The apostrophe keeps a spreadsheet from running a cell as a formula, and the BOM tells it that this is UTF-8.
    const cell = (value) => `"${String(value ?? "").replace(/^(?= *[=+\-@\t\r])/, "'").replaceAll('"', '""')}"`;
    const text = [data.columns, ...rows].map((row) => `${row.map(cell).join(",")}\r\n`).join("");
    const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
    Object.assign(document.createElement("a"), { href, download: "friction.csv" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }

  // A link to a label that is gone must show nothing, rather than everything.
  for (const value of new Set(new URLSearchParams(location.search).getAll("label"))) {
    if (!value || [...form.querySelectorAll("[name=label]")].some((input) => input.value === value)) continue;
    const input = Object.assign(make("input"), { type: "checkbox", name: "label", value });
    form.querySelector("fieldset").append(make("label", "rt-chip", input, `${value} `, make("b")));
    form.querySelector("fieldset").hidden = false;
  }

  const { changed, save } = retros.follow(form, filter);
  more.addEventListener("click", () => {
    showMore(STEP)?.querySelector("a").focus();
    form.elements.rows.value = list.children.length;
    save();
  });
  csv.addEventListener("click", download);
  clear.addEventListener("click", () => { form.reset(); changed(); form.elements.text.focus(); });
});
