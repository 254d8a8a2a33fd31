// What every script shares. Each page reads without script, which only adds filtering and sorting.
window.retros = (() => {
  "use strict";
  const WIDE_BOXES = [
    ".rt-title ~ * :is(pre > code, .md-typeset__scrollwrap)",
    ".rt-title ~ :is(pre, .md-typeset__scrollwrap)",
  ].join(", ");
  const loading = new Map();
  const widgets = [];

  /** The data of a script that `output.script` wrote. A page opened from disk may load a script, but not JSON. */
  function load(url) {
    const src = new URL(url, location.href).href;
    if (!loading.has(src)) loading.set(src, fetchScript(src));
    return loading.get(src);
  }

  function fetchScript(src) {
    return new Promise((deliver, fail) => {
      const script = Object.assign(document.createElement("script"), { src, deliver });
      script.addEventListener("error", () => {
        loading.delete(src);
        fail(new Error(`Could not load ${src}`));
      });
      document.head.append(script);
    });
  }

  /** An element. Strings become text, never HTML, and empty children are left out. */
  function make(tag, className, ...children) {
    const element = document.createElement(tag);
    if (className) element.className = className;
    element.append(...children.filter(Boolean));
    return element;
  }

  /** As "1,200". */
  function number(count) {
    return count.toLocaleString("en");
  }

  /** As "1,200 items". */
  function plural(count, noun) {
    return count === 1 ? `1 ${noun}` : `${number(count)} ${noun}s`;
  }

  /** Has `setUp` called once for each element that matches, on this page and on those that follow. */
  function widget(selector, setUp) {
    widgets.push({ selector, setUp });
  }

  // A wide table or code block scrolls, which the keyboard can do only to what takes focus.
  function letWideBoxesTakeFocus() {
    for (const box of document.querySelectorAll(WIDE_BOXES)) {
      for (const part of [box, ...box.children]) {
        if (part.clientWidth && part.scrollWidth > part.clientWidth) part.tabIndex = 0;
      }
    }
  }

  function setUpPage() {
    letWideBoxesTakeFocus();
    for (const { selector, setUp } of widgets) {
      for (const element of document.querySelectorAll(`${selector}:not([data-ready])`)) {
        element.dataset.ready = "";
        setUp(element);
      }
    }
  }

  /** Calls `action` once the page is read, and the theme's script and all parts of this one have run. */
  function whenReady(action) {
    if (document.readyState === "loading") addEventListener("DOMContentLoaded", action);
    else setTimeout(action);
  }

  window.retrosData = (script, data) => script.deliver(data);
  whenReady(() => {
    setUpPage();
    // Under Material's instant navigation this script runs once, and each later page is announced here.
    window.document$?.subscribe(setUpPage);
  });

  return { load, make, number, plural, widget, whenReady };
})();
