// The text filter of the explorer and the tables. What was typed and what is searched are folded alike.
retros.text = (() => {
  "use strict";
  // the accent of é, once it stands apart
  const ACCENTS = /[\u0300-\u036f]/g;
  // plan’s
  const APOSTROPHES = /[‘’‚‛ʼ′]/g;
  // “stale docs”, „stale docs“, «stale docs»
  const QUOTES = /[“”„‟«»「」]/g;
  // release‑please
  const HYPHENS = /[\u2010-\u2013\u2212]/g;
  // "a phrase", `a phrase`, 'a phrase', or a word. A phrase that is still being typed has no end.
  const TERM = /"([^"]*)"?|`([^`]*)`?|'([^']+)'(?!\S)|(\S+)/g;

  function fold(text) {
    return text
      .normalize("NFKD")
      .replace(ACCENTS, "")
      .normalize("NFC")
      .toLowerCase()
      .replace(APOSTROPHES, "'")
      .replace(QUOTES, '"')
      .replace(HYPHENS, "-")
      .replaceAll("—", "--") // as a phone rewrites --strict
      .replace(/\s+/g, " ");
  }

  /** Some fields, made ready to be searched. No phrase runs from one into the next. */
  function searchable(fields) {
    return fields.map(fold).join("\n").replaceAll("`", "");
  }

  /** A test of what `searchable` gave: whether it has every word and phrase of the query. */
  function matcher(query) {
    // The parameter is not "q", which opens the theme's own search over the page.
    const found = fold(query.get("text") ?? "").matchAll(TERM);
    const terms = [...found].map(([, ...forms]) => forms.join("").replaceAll("`", "").trim());
    return (text) => terms.every((term) => text.includes(term));
  }

  return { searchable, matcher };
})();
