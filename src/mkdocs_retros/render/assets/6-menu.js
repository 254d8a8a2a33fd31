// On a narrow screen, Material's closed menu stays in the tab order, and the button that opens it is not in it.
// This turns both round, on our pages alone. Material itself presses a focused label on Enter.
(() => {
  "use strict";
  function arrange() {
    const button = document.querySelector('.md-header__button[for="__drawer"]');
    const ours = Boolean(button && document.querySelector(".rt-title"));
    document.body.classList.toggle("rt-menu", ours);
    if (ours) {
      button.tabIndex = 0;
      button.title ||= document.querySelector(".md-nav--primary")?.getAttribute("aria-label") ?? "";
    }
  }
  if (window.document$) window.document$.subscribe(arrange);
})();
