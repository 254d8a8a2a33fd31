// The fields From and To of the explorer and the tables, and what is said when they cannot be meant.
retros.dates = (() => {
  "use strict";
  const NAMES = { from: "From", to: "To" };
  // 2026-03-31
  const DAY = /^\d{4}-\d\d-\d\d$/;

  /** A test of a day, which may be missing: whether it is in the query's range. */
  function matcher(query) {
    const from = query.get("from");
    const to = query.get("to");
    if (!from && !to) return () => true;
    return (day) => Boolean(day) && (!from || day >= from) && (!to || day <= to);
  }

  /** Puts a URL's value in a date field. One that is no day is kept aside, for the hint. */
  function fill(field, value) {
    field.max = "9999-12-31"; // or a year may be typed with six digits
    field.value = DAY.test(value) ? value : "";
    field.dataset.refused = field.value ? "" : value;
  }

  /** Forgets what `fill` kept aside, once the URL no longer has it. */
  function forgetRefused(form) {
    for (const name of Object.keys(NAMES)) form.elements[name].dataset.refused = "";
  }

  function faultOf(field) {
    const name = NAMES[field.name];
    if (field.dataset.refused) {
      return `“${field.dataset.refused}” is not a date such as 2026-03-31, so ${name} is ignored. `;
    }
    if (field.validity.badInput) return `${name} is not a whole, real date, so it is ignored. `;
    return "";
  }

  function swapButton(from, to) {
    const button = retros.make("button", "rt-button", "Swap them");
    button.type = "button";
    button.addEventListener("click", () => {
      [from.value, to.value] = [to.value, from.value];
      from.focus();
      from.dispatchEvent(new Event("input", { bubbles: true }));
    });
    return button;
  }

  /** Adds a place for hints after the form. Gives the function that brings it up to date. */
  function addHint(form) {
    const { from, to } = form.elements;
    const hint = retros.make("p", "rt-hint");
    hint.setAttribute("role", "status");
    form.after(hint);

    function update() {
      const isReversed = Boolean(from.value && to.value) && from.value > to.value;
      const text = isReversed ? "From is after To, so nothing can match. " : faultOf(from) + faultOf(to);
      if (text === (hint.firstChild?.textContent ?? "")) return; // the button may be in the middle of a click
      hint.textContent = text;
      if (isReversed) hint.append(swapButton(from, to));
    }
    // A date that is half typed sends no input event.
    form.addEventListener("focusout", update);
    return update;
  }

  return { matcher, fill, forgetRefused, addHint };
})();
