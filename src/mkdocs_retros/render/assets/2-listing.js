// Sorting and filtering a table. When the list has several pages, the first use of either loads every row.
retros.widget("[data-rt-listing]", (box) => {
  "use strict";
  const STEP = 300;
  const body = box.querySelector("tbody"), count = box.querySelector(".rt-count"), more = box.querySelector("[data-more]");
  const pager = box.querySelector(".rt-pager"), heads = [...box.querySelectorAll("thead th")];
  const collator = new Intl.Collator("en", { numeric: true });
  const describe = (row) => ({ row, text: row.textContent.toLowerCase() });
  const own = [...body.rows].map(describe), whole = count.textContent;
  let every = box.dataset.rows ? null : own, query, order = null, shown = STEP;

  async function allRows() {
    const html = (await retros.load(box.dataset.rows)).join("").replaceAll("\x01", box.dataset.root);
    const holder = Object.assign(document.createElement("template"), { innerHTML: html });
    return [...holder.content.children].map(describe);
  }

  function matches({ row, text }, words) {
    const show = query.get("show");
    return words.every((word) => text.includes(word))
      && (!show || row.dataset.show.split(" ").includes(show))
      && row.dataset.date.split(" ").some((date) => retros.inDates(date.slice(0, 10), query));
  }

  function compare(a, b) {
    const [x, y] = [a, b].map(({ row }) => row.cells[order.column]).map((cell) => cell.dataset.key ?? cell.textContent.trim());
    return !x - !y || order.direction * collator.compare(x, y); // empty cells go last either way
  }

  async function draw() {
    const untouched = !order && !query.toString();
    try {
      if (!untouched) every ??= await allRows();
    } catch (error) {
      count.textContent = `${error.message}, so the list is not filtered.`;
      return;
    }
    if (untouched !== (!order && !query.toString())) return; // overtaken while loading
    const words = retros.words(query);
    const rows = untouched ? own : every.filter((entry) => matches(entry, words));
    if (order) rows.sort(compare);
    body.replaceChildren(...rows.slice(0, shown).map(({ row }) => row));
    count.textContent = query.toString() ? `${rows.length.toLocaleString("en")} of ${whole}` : whole;
    more.hidden = rows.length <= shown;
    if (pager) pager.hidden = !untouched;
  }

  heads.forEach((head, column) => {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: head.textContent });
    head.replaceChildren(button);
    button.addEventListener("click", () => {
      order = { column, direction: order?.column === column ? -order.direction : 1 };
      for (const other of heads) other.removeAttribute("aria-sort");
      head.setAttribute("aria-sort", order.direction > 0 ? "ascending" : "descending");
      draw();
    });
  });
  more.addEventListener("click", () => { shown += STEP; draw(); });
  retros.follow(box.querySelector("form"), (changed) => { query = changed; shown = STEP; draw(); });
});
