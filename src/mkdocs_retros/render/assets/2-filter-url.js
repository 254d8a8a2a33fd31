// Keeps a form of filters and the URL's query in step, so that a filter can be shared and Back finds it again.
retros.follow = (() => {
  "use strict";
  let followed = null;

  /** The form that the URL's query belongs to, while its page is shown. */
  function current() {
    return followed?.form.isConnected && followed.path === location.pathname ? followed : null;
  }

  function filledIn(form) {
    return [...new FormData(form)].filter(([, value]) => value);
  }

  // The order and the length of the list are no filter.
  function filterOf(form) {
    return new URLSearchParams(filledIn(form).filter(([name]) => name !== "sort" && name !== "rows"));
  }

  function writeUrl(form, path) {
    const search = new URLSearchParams(filledIn(form)).toString();
    try {
      history.replaceState(history.state, "", search ? `${path}?${search}` : path);
    } catch {
      // Some browsers limit how often the URL may change, or refuse it for files; the filter works without.
    }
  }

  // An old link to a theme that is gone must show nothing, rather than everything, and must show why.
  function choose(select, value) {
    if (![...select.options].some((option) => option.value === value)) select.add(new Option(value, value));
    if (value) select.parentNode.hidden = false;
    select.value = value;
  }

  function fill(field, wanted) {
    const value = wanted.get(field.name) ?? "";
    if (field.type === "checkbox") {
      field.checked = wanted.getAll(field.name).includes(field.value);
      if (field.checked) field.closest("fieldset").hidden = false;
    } else if (field.type === "date") retros.dates.fill(field, value);
    else if (field.options) choose(field, value);
    else field.value = value;
  }

  /** Shows the form, and calls `apply` with the filter now and whenever the form or the URL changes. */
  function follow(form, apply) {
    const path = location.pathname;
    const updateHint = retros.dates.addHint(form);
    const save = () => writeUrl(form, path);

    function changed() {
      form.elements.rows.value = "";
      retros.dates.forgetRefused(form);
      updateHint();
      save();
      apply(filterOf(form));
    }

    function restore() {
      const wanted = new URLSearchParams(location.search);
      for (const field of form.querySelectorAll("[name]")) fill(field, wanted);
      updateHint();
      return apply(filterOf(form));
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

  function changesTheQuery(link) {
    if (link.origin !== location.origin || link.pathname !== location.pathname) return false;
    const isToAHeading = !link.search && link.getAttribute("href").includes("#");
    return link.search !== location.search && !isToAHeading;
  }

  // Instant navigation takes a link to this page with another query for no link at all, and undoes it.
  function followOwnLink(event) {
    if (!current() || !window.location$ || location.protocol === "file:") return;
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    const link = event.target.closest?.("a[href]");
    if (!link || !changesTheQuery(link)) return;
    event.preventDefault();
    event.stopPropagation();
    history.pushState(null, "", link.href);
    window.location$.next(new URL(link.href));
    document.getElementById(link.hash.slice(1))?.scrollIntoView();
  }

  retros.whenReady(() => {
    const restore = () => current()?.restore();
    window.location$?.subscribe(() => setTimeout(restore));
    addEventListener("popstate", restore);
    addEventListener("click", followOwnLink, true);
  });

  return follow;
})();
