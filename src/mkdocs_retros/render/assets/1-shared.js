// What the tables and the explorer share. Every page reads without script; it only adds filtering and sorting.
window.retros = (() => {
  "use strict";
  const loaded = new Map();
  const widgets = [];
  // The form that the URL's query belongs to, while its page is shown.
  let followed = null;
  const current = () => (followed?.form.isConnected && followed.path === location.pathname ? followed : null);

  // Data arrives as a script, which a page opened from disk may load.
  window.retrosData = (script, data) => script.deliver(data);
  function load(url) {
    const src = new URL(url, location.href).href;
    if (!loaded.has(src)) {
      loaded.set(src, new Promise((deliver, fail) => {
        const onerror = () => { loaded.delete(src); fail(new Error(`Could not load ${src}`)); };
        document.head.append(Object.assign(document.createElement("script"), { src, deliver, onerror }));
      }));
    }
    return loaded.get(src);
  }

  // Keeps a form and the URL's query in step, and calls `apply` with the filter whenever either changes.
  // Hidden fields are no filter. They hold the order and the length of the list, so that Back finds the reader's place.
  function follow(form, apply) {
    const fields = [...form.elements].filter((field) => field.name);
    const path = location.pathname;
    const filled = () => [...new FormData(form)].filter(([, value]) => value);
    const filter = () => new URLSearchParams(filled().filter(([name]) => form.elements[name].type !== "hidden"));
    function save() {
      const search = new URLSearchParams(filled()).toString();
      try {
        history.replaceState(history.state, "", path + (search && `?${search}`));
      } catch {
        // Some browsers limit how often the URL may change, or refuse it for files; the filter works without.
      }
    }
    function changed() {
      form.elements.rows.value = "";
      save();
      apply(filter());
    }
    function restore() {
      const wanted = new URLSearchParams(location.search);
      for (const field of fields) {
        const value = wanted.get(field.name) ?? "";
        if (field.type === "checkbox") field.checked = wanted.getAll(field.name).includes(field.value);
        else {
          // An old link to a theme that is gone must show nothing, rather than everything.
          if (field.options && ![...field.options].some((option) => option.value === value)) field.add(new Option(value, value));
          field.value = value;
        }
      }
      return apply(filter());
    }
    followed = { form, path, restore };
    form.addEventListener("input", changed);
    form.addEventListener("submit", (event) => event.preventDefault());
    form.hidden = false;
    // Instant navigation scrolls back before the list has its length.
    const top = history.state?.y;
    Promise.resolve(restore()).then(() => top && scrollTo(0, top));
    return { changed, save };
  }

  // Instant navigation takes a link to this page with another query for no link at all, and undoes it.
  function followOwnLink(event) {
    const link = event.target.closest?.("a[href]");
    if (!current() || !link || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    if (link.origin !== location.origin || link.pathname !== location.pathname || link.getAttribute("href").includes("#")) return;
    if (!window.location$ || link.search === location.search || location.protocol === "file:") return;
    event.preventDefault();
    event.stopPropagation();
    history.pushState(null, "", link.href);
    window.location$.next(new URL(link.href));
  }

  // The parameter is not "q", which opens the theme's own search over the page.
  const words = (query) => (query.get("text") ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
  function inDates(date, query) {
    const from = query.get("from"), to = query.get("to");
    return !(from || to) || (Boolean(date) && (!from || date >= from) && (!to || date <= to));
  }

  function start() {
    // A wide table or code block scrolls, which the keyboard can do only to what takes focus.
    for (const box of document.querySelectorAll(".rt-title ~ * :is(pre > code, .md-typeset__scrollwrap), .rt-title ~ :is(pre, .md-typeset__scrollwrap)")) {
      for (const part of [box, ...box.children]) if (part.scrollWidth > part.clientWidth && part.clientWidth) part.tabIndex = 0;
    }
    for (const [selector, setUp] of widgets) {
      for (const element of document.querySelectorAll(`${selector}:not([data-ready])`)) {
        element.dataset.ready = "";
        setUp(element);
      }
    }
  }
  function begin() {
    start();
    // Under Material's instant navigation this script runs once, and each later page is announced here.
    window.document$?.subscribe(start);
    window.location$?.subscribe(() => setTimeout(() => current()?.restore()));
    addEventListener("popstate", () => current()?.restore());
    addEventListener("click", followOwnLink, true);
  }
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", begin);
  else setTimeout(begin);

  return { load, follow, words, plural, inDates, widget: (selector, setUp) => widgets.push([selector, setUp]) };
})();
