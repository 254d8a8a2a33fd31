// Sorting and filtering a table. When the list has several pages, the first use of either loads every row.
retros.widget("[data-rt-listing]", (box) => {
  "use strict";
  const STEP = 300;
  const body = box.querySelector("tbody"), count = box.querySelector(".rt-count"), more = box.querySelector("[data-more]");
  const pager = box.querySelector(".rt-pager"), heads = [...box.querySelectorAll("thead th")];
  const collator = new Intl.Collator("en", { numeric: true });
  const describe = (row) => ({ row, text: row.textContent.toLowerCase() });
  const own = [...body.rows].map(describe), whole = count.textContent;
  const form = box.querySelector("form"), view = form.elements;
  let every = box.dataset.rows ? null : own, query, order;
  const shown = () => Math.max(Number(view.rows.value) || 0, STEP);

  async function allRows() {
    const html = (await retros.load(box.dataset.rows)).join("").replaceAll("\x01", box.dataset.root);
    const holder = Object.assign(document.createElement("template"), { innerHTML: html });
    return [...holder.content.children].map(describe);
  }

  function matches({ row, text }, words) {
    const show = query.get("show"), inPackage = query.get("package");
    return words.every((word) => text.includes(word))
      && (!show || row.dataset.show.split(" ").includes(show))
      && (!inPackage || row.dataset.package === inPackage)
      && retros.inDates(row.dataset.date.slice(0, 10), query);
  }

  function compare(a, b) {
    const [x, y] = [a, b].map(({ row }) => row.cells[order.column]).map((cell) => cell.dataset.key ?? cell.textContent.trim());
    return !x - !y || order.direction * collator.compare(x, y); // empty cells go last either way
  }

  // "sort=3" is the third column, and "sort=-3" the same from the top down.
  function readOrder() {
    const number = Number(view.sort.value), column = Math.abs(number) - 1;
    order = heads[column] ? { column, direction: Math.sign(number) } : null;
    for (const head of heads) head.removeAttribute("aria-sort");
    if (order) heads[column].setAttribute("aria-sort", number > 0 ? "ascending" : "descending");
  }

  async function draw() {
    readOrder();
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
    body.replaceChildren(...rows.slice(0, shown()).map(({ row }) => row));
    count.textContent = query.toString() ? `${rows.length.toLocaleString("en")} of ${whole}` : whole;
    more.hidden = rows.length <= shown();
    if (pager) pager.hidden = !untouched;
  }

  heads.forEach((head, column) => {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: head.textContent });
    head.replaceChildren(button);
    button.addEventListener("click", () => {
      view.sort.value = (column + 1) * (order?.column === column ? -order.direction : 1);
      changed();
    });
  });
  more.addEventListener("click", () => { view.rows.value = shown() + STEP; save(); draw(); });
  const { changed, save } = retros.follow(form, (filter) => { query = filter; return draw(); });
});
