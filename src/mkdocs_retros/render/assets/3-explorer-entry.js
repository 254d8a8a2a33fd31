// One item in the explorer's list, drawn like `item` of `parts/friction.html`. Authors' words are only ever text.
retros.drawEntry = (() => {
  "use strict";
  const { make } = retros;
  const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

  function day(date) {
    if (!date) return "undated";
    const [year, month, number] = date.split("-").map(Number);
    return `${number} ${MONTHS[month - 1]} ${year}`;
  }

  function link(href, text, title = "") {
    return Object.assign(make("a", "", text), { href, title });
  }

  function coloured(element, label) {
    element.style.setProperty("--c", label.colour);
    return element;
  }

  function chip(label, isInferred) {
    return coloured(make("span", isInferred ? "rt-chip rt-inferred" : "rt-chip", label.name), label);
  }

  function facts(item, data, root) {
    return make(
      "div",
      "rt-facts",
      ...item.labels.map((id) => chip(data.labels[id], item.inferred)),
      item.side === "user" && make("span", "rt-kind", "user side"),
      item.caught_by && make("span", "", data.catchers[item.caught_by]),
      item.cost && make("span", `rt-cost rt-is-${item.cost}`, item.cost),
      item.arose_in && make("span", "", `arose in ${item.arose_in}`),
      link(root + item.url, item.retro.name),
      make("span", "", day(item.retro.date)),
    );
  }

  // Every second piece is code.
  function prose(pieces) {
    return make("p", "", ...pieces.map((piece, index) => (index % 2 ? make("code", "", piece) : piece)));
  }

  function themeLine(theme, isSuggested, root) {
    const opening = isSuggested ? "Worded like " : "Theme: ";
    return make("span", "rt-again", opening, link(root + theme.url, theme.keywords, theme.name));
  }

  return (item, data, root) => {
    const themes = item.themes.map((id) => themeLine(data.themes[id], item.suggested.includes(id), root));
    const entry = make("li", "rt-entry", facts(item, data, root), prose(item.pieces), ...themes);
    return coloured(entry, data.labels[item.facets.label[0]]);
  };
})();
