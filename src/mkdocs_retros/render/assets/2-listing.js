// Sorting and filtering a table. When the list has several pages, the first use of either loads every row.
(() => {
  "use strict";
  const STEP = 300;
  // Stands for the way from a page to the root of the site.
  const ROOT_MARK = "\x01";
  const collator = new Intl.Collator("en", { numeric: true });

  function withText(row) {
    return { row, text: retros.text.searchable([...row.cells].map((cell) => cell.textContent)) };
  }

  async function loadRows(box) {
    const rows = await retros.load(box.dataset.rows);
    const holder = document.createElement("template");
    holder.innerHTML = rows.join("").replaceAll(ROOT_MARK, box.dataset.root);
    return [...holder.content.children].map(withText);
  }

  function matcher(query) {
    const hasText = retros.text.matcher(query);
    const isInDates = retros.dates.matcher(query);
    const show = query.get("show");
    const inPackage = query.get("package");
    return ({ row, text }) => {
      if (show && !row.dataset.show.split(" ").includes(show)) return false;
      if (inPackage && row.dataset.package !== inPackage) return false;
      return hasText(text) && isInDates(row.dataset.date.slice(0, 10));
    };
  }

  // "sort=3" is the third column, and "sort=-3" the same from the top down.
  function orderOf(value, heads) {
    const column = Math.abs(Number(value)) - 1;
    return heads[column] ? { column, direction: Math.sign(Number(value)) } : null;
  }

  function comparer({ column, direction }) {
    const keyOf = ({ row }) => row.cells[column].dataset.key ?? row.cells[column].textContent.trim();
    return (one, other) => {
      const [first, second] = [keyOf(one), keyOf(other)];
      if (!first || !second) return Number(!first) - Number(!second); // empty cells go last either way
      return direction * collator.compare(first, second);
    };
  }

  function markOrder(heads, order) {
    for (const head of heads) head.removeAttribute("aria-sort");
    if (order) heads[order.column].setAttribute("aria-sort", order.direction > 0 ? "ascending" : "descending");
  }

  class Listing {
    constructor(box) {
      this.box = box;
      this.form = box.querySelector("form");
      this.heads = [...box.querySelectorAll("thead th")];
      this.body = box.querySelector("tbody");
      this.count = box.querySelector(".rt-count");
      this.more = box.querySelector("[data-more]");
      this.pager = box.querySelector(".rt-pager");
      this.total = this.count.textContent;
      this.ownRows = [...this.body.rows].map(withText);
      this.allRows = box.dataset.rows ? null : this.ownRows;
    }

    start() {
      this.url = retros.follow(this.form, (query) => {
        this.query = query;
        return this.update();
      });
      for (const [column, head] of this.heads.entries()) this.addSortButton(head, column + 1);
      this.more.addEventListener("click", () => this.showMore());
    }

    addSortButton(head, number) {
      const { sort } = this.form.elements;
      const button = retros.make("button", "", head.textContent);
      button.type = "button";
      button.addEventListener("click", () => {
        sort.value = Number(sort.value) === number ? -number : number;
        this.url.changed();
      });
      head.replaceChildren(button);
    }

    get order() {
      return orderOf(this.form.elements.sort.value, this.heads);
    }

    get isFiltered() {
      return this.query.toString() !== "";
    }

    get isAsBuilt() {
      return !this.order && !this.isFiltered;
    }

    get length() {
      return Math.max(Number(this.form.elements.rows.value) || 0, STEP);
    }

    showMore() {
      this.form.elements.rows.value = this.length + STEP;
      this.url.save();
      this.update();
    }

    async update() {
      markOrder(this.heads, this.order);
      try {
        if (!this.isAsBuilt) this.allRows ??= await loadRows(this.box);
      } catch (error) {
        this.count.textContent = `${error.message}, so the list is not filtered.`;
        return;
      }
      this.draw();
    }

    draw() {
      const rows = this.isAsBuilt ? this.ownRows : this.allRows.filter(matcher(this.query));
      if (this.order) rows.sort(comparer(this.order));
      this.body.replaceChildren(...rows.slice(0, this.length).map(({ row }) => row));
      this.count.textContent = this.isFiltered ? `${retros.number(rows.length)} of ${this.total}` : this.total;
      this.more.hidden = rows.length <= this.length;
      if (this.pager) this.pager.hidden = !this.isAsBuilt;
    }
  }

  retros.widget("[data-rt-listing]", (box) => new Listing(box).start());
})();
