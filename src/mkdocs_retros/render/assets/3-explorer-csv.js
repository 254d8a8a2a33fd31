// The explorer's download. Each row is the one that `exports/friction_csv.py` writes.
retros.downloadCsv = (() => {
  "use strict";
  // =1+1, which a spreadsheet would run
  const FORMULA = /^ *[=+\-@\t\r]/;
  // one, "two"
  const NEEDS_QUOTES = /[",\r\n]/;
  // Tells Excel that the file is UTF-8.
  const BOM = "\ufeff";
  const DOWNLOAD_MS = 60_000;

  function rowOf(item, data) {
    return {
      ...item,
      path: item.retro.path,
      issue: item.retro.issue,
      package: item.retro.package,
      date: item.retro.date,
      labels: item.labels.join(" "),
      themes: item.themes.join(" "),
      full_url: data.site_url && data.site_url + item.url,
    };
  }

  function cell(value) {
    let text = String(value ?? "");
    if (FORMULA.test(text)) text = `'${text}`;
    return NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  }

  function csvOf(items, data) {
    const rows = items.map((item) => rowOf(item, data)).map((row) => data.columns.map((column) => row[column]));
    return [data.columns, ...rows].map((cells) => `${cells.map(cell).join(",")}\r\n`).join("");
  }

  return (items, data) => {
    const href = URL.createObjectURL(new Blob([BOM, csvOf(items, data)], { type: "text/csv" }));
    Object.assign(document.createElement("a"), { href, download: "friction.csv" }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
  };
})();
