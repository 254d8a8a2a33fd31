// The explorer: every friction item, filtered as the reader types. `pages/explore.py` writes its data.
(() => {
  "use strict";
  const { make, number, plural } = retros;
  const STEP = 50;
  const NONE = "-";
  const FACETS = ["label", "cost", "arose_in", "caught", "side", "package", "group", "theme"];
  const COSTS = ["shipped", "rework", "minor", NONE];

  function orNone(values) {
    const known = [...new Set(values)].filter(Boolean);
    return known.length ? known : [NONE];
  }

  function facetsOf(item, data) {
    return {
      label: orNone(item.labels),
      cost: orNone([item.cost]),
      arose_in: orNone([item.arose_in]),
      caught: orNone([item.caught_by]),
      side: item.side === "user" ? ["user"] : [item.side, "counted"],
      package: orNone([item.retro.package]),
      group: orNone(item.themes.map((id) => data.themes[id].group)),
      theme: orNone(item.themes),
    };
  }

  /** An item as it was sent, with the fields that were left out for being empty, and what it is found by. */
  function completed(sent, data) {
    const item = { labels: [], themes: [], suggested: [], inferred: false, ...sent, retro: data.retros[sent.retro] };
    const shown = item.pieces.join("");
    item.text ??= shown;
    item.searchable = retros.text.searchable([shown, ...item.labels, item.retro.name, item.retro.path]);
    item.facets = facetsOf(item, data);
    return item;
  }

  function tally(counts, item, facets) {
    for (const facet of facets) {
      for (const value of item.facets[facet]) counts[facet].set(value, (counts[facet].get(value) ?? 0) + 1);
    }
  }

  /** The items that match, and each option's count: the items that have it and pass every other filter. */
  function search(items, query) {
    const hasText = retros.text.matcher(query);
    const isInDates = retros.dates.matcher(query);
    const chosen = FACETS.filter((facet) => query.has(facet));
    const counts = Object.fromEntries(FACETS.map((facet) => [facet, new Map()]));
    const found = [];
    for (const item of items) {
      if (!hasText(item.searchable) || !isInDates(item.retro.date)) continue;
      const failed = chosen.filter((facet) => !query.getAll(facet).some((value) => item.facets[facet].includes(value)));
      if (failed.length === 1) tally(counts, item, failed);
      if (failed.length > 0) continue;
      tally(counts, item, FACETS);
      found.push(item);
    }
    return { found, counts };
  }

  function showCounts(form, counts) {
    for (const input of form.querySelectorAll("[type=checkbox]")) {
      input.parentNode.querySelector("b").textContent = number(counts[input.name].get(input.value) ?? 0);
    }
    for (const option of form.querySelectorAll("select:not([name=sort]) option:not([value=''])")) {
      option.dataset.name ??= option.text;
      option.text = `${option.dataset.name} (${number(counts[option.parentNode.name].get(option.value) ?? 0)})`;
    }
  }

  /** As "in 96 of the 99 retros of these dates". The second number is what the dashboard divides by. */
  function spread(found, allRetros, query) {
    const isInDates = retros.dates.matcher(query);
    const inPackage = query.get("package");
    const isInPackage = (retro) => !inPackage || inPackage === (retro.package ?? NONE);
    const possible = allRetros.filter((retro) => isInDates(retro.date) && isInPackage(retro)).length;
    const having = new Set(found.map((item) => item.retro)).size;
    if (having === possible) return `in ${plural(having, "retro")}`;
    const limits = [];
    if (inPackage) limits.push(inPackage === NONE ? "in no package" : `of ${inPackage}`);
    if (query.has("from") || query.has("to")) limits.push("in these dates");
    return [`in ${number(having)} of the ${plural(possible, "retro")}`, ...limits].join(" ");
  }

  function summary(found, data, query) {
    const counted = `${number(found.length)} of ${plural(data.items.length, "item")}`;
    if (!found.length) return counted;
    const text = `${counted}, ${spread(found, data.retros, query)}`;
    const ofUser = found.filter((item) => item.side === "user").length;
    if (!ofUser || query.has("side")) return text;
    return `${text}. Other pages do not count the ${number(ofUser)} on the user side.`;
  }

  // A link to a label that is gone must show nothing, rather than everything.
  function offerLabelsOfUrl(form) {
    const offered = [...form.querySelectorAll("[name=label]")].map((input) => input.value);
    const chips = form.querySelector("fieldset");
    for (const value of new Set(new URLSearchParams(location.search).getAll("label"))) {
      if (!value || offered.includes(value)) continue;
      const input = Object.assign(make("input"), { type: "checkbox", name: "label", value });
      chips.append(make("label", "rt-chip", input, `${value} `, make("b")));
      chips.hidden = false;
    }
  }

  class Explorer {
    constructor(box, data) {
      this.data = data;
      this.items = data.items.map((sent) => completed(sent, data));
      this.root = new URL(box.dataset.root || ".", location.href).href;
      this.form = box.querySelector("form");
      this.list = box.querySelector(".rt-entries");
      this.count = box.querySelector(".rt-count");
      this.more = box.querySelector("[data-more]");
      this.clear = box.querySelector("[data-clear]");
      this.csv = box.querySelector("[data-csv]");
    }

    start() {
      offerLabelsOfUrl(this.form);
      this.url = retros.follow(this.form, (query) => this.filter(query));
      this.more.addEventListener("click", () => this.showMore());
      this.clear.addEventListener("click", () => this.clearFilters());
      this.csv.addEventListener("click", () => retros.downloadCsv(this.found, this.data));
    }

    filter(query) {
      const { found, counts } = search(this.items, query);
      const rank = (item) => COSTS.indexOf(item.facets.cost[0]);
      this.found = this.form.elements.sort.value === "cost" ? found.sort((a, b) => rank(a) - rank(b)) : found;
      showCounts(this.form, counts);
      this.count.textContent = summary(found, this.data, query);
      this.clear.hidden = query.toString() === "";
      this.csv.hidden = found.length === 0;
      this.list.replaceChildren();
      this.drawNext(Math.max(Number(this.form.elements.rows.value) || 0, STEP));
    }

    drawNext(count) {
      const drawn = this.list.children.length;
      const entries = this.found
        .slice(drawn, drawn + count)
        .map((item) => retros.drawEntry(item, this.data, this.root));
      this.list.append(...entries);
      this.more.hidden = this.list.children.length >= this.found.length;
      return entries;
    }

    showMore() {
      const [first] = this.drawNext(STEP);
      first?.querySelector("a").focus();
      this.form.elements.rows.value = this.list.children.length;
      this.url.save();
    }

    clearFilters() {
      this.form.reset();
      this.url.changed();
      this.form.elements.text.focus();
    }
  }

  retros.widget("[data-rt-explorer]", async (box) => {
    let data;
    try {
      data = await retros.load(box.dataset.rtExplorer);
    } catch (error) {
      box.querySelector(".rt-count").append(` ${error.message}, so they are not filtered.`);
      return;
    }
    if (box.isConnected) new Explorer(box, data).start();
  });
})();
