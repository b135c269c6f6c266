// Small behaviours that markup asks for by data attributes. docs/pages.md lists them.
// Listeners sit on the document, so they also serve what htmx or "add another" inserts.
"use strict";

function valuesOf(form, name) {
  return [...form.querySelectorAll(`[name="${CSS.escape(name)}"]`)]
    .filter((field) => field.checked || !["radio", "checkbox"].includes(field.type))
    .map((field) => field.value);
}

function showFields() {
  for (const part of document.querySelectorAll("[data-when]")) {
    const [name, wanted] = part.dataset.when.split(/=(.*)/s);
    const chosen = valuesOf(part.closest("form") ?? document, name);
    const applies = wanted.split("|").some((value) => chosen.includes(value));
    // An error must stay in sight, or the form would be refused for no visible reason.
    part.hidden = !applies && !part.querySelector(".errorlist");
  }
}

function addForm(button) {
  const prefix = button.dataset.addForm;
  const count = (name) => button.form.elements[`${prefix}-${name}`];
  const total = count("TOTAL_FORMS");
  const blank = button.form.querySelector(`template[data-empty-form="${CSS.escape(prefix)}"]`);
  blank.insertAdjacentHTML("beforebegin", blank.innerHTML.replaceAll("__prefix__", total.value));
  total.value = Number(total.value) + 1;
  button.disabled = Number(total.value) >= Number(count("MAX_NUM_FORMS").value);
  showFields();
  blank.previousElementSibling.querySelector("input:not([type=hidden]), select, textarea")?.focus();
}

async function copy(button) {
  const source = document.getElementById(button.dataset.copy);
  button.dataset.words ??= button.textContent;
  try {
    await navigator.clipboard.writeText(source.textContent.trim());
    button.textContent = "Copied";
  } catch {
    // Browsers keep the clipboard from pages on plain HTTP.
    getSelection().selectAllChildren(source);
    button.textContent = "Selected: now copy it";
  }
  setTimeout(() => (button.textContent = button.dataset.words), 2000);
}

document.addEventListener("click", (event) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(event.target);
  const button = event.target.closest("[data-confirm], [data-add-form], [data-copy], [data-print]");
  if (!button) return;
  if (button.dataset.confirm && !confirm(button.dataset.confirm)) event.preventDefault();
  else if (button.dataset.addForm) addForm(button);
  else if (button.dataset.copy) copy(button);
  else if ("print" in button.dataset) print();
});

document.addEventListener("change", (event) => {
  showFields();
  if (event.target.closest("[data-auto-submit]")) event.target.form.requestSubmit();
});

const TYPED_IN = "textarea, select, [contenteditable], input:not([type=radio], [type=checkbox], [type=submit])";

document.addEventListener("keydown", (event) => {
  const menu = document.querySelector(".menu[open]");
  if (menu && event.key === "Escape") {
    menu.open = false;
    menu.querySelector("summary").focus();
    return;
  }
  if (event.key === "Escape" && event.target.matches("[data-key]")) event.target.blur();
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.target.closest(TYPED_IN)) return;
  if (event.key === "Enter" && event.target.closest("a, button, summary")) return;
  const target = [...document.querySelectorAll("[data-key]")].find(
    (element) => element.dataset.key === event.key && element.getClientRects().length,
  );
  if (!target) return;
  event.preventDefault();
  if (target.matches(TYPED_IN)) target.focus();
  else target.click();
  if (target.dataset.then) document.getElementById(target.dataset.then).focus();
});

// The labelling form replaces itself. Whatever else comes back, such as the sign-in page, must not cost the answer.
function showUnsaved({ detail }) {
  if (detail.target.id === "work") document.getElementById("unsaved").hidden = false;
}
document.addEventListener("htmx:beforeSwap", (event) => {
  if (event.detail.target.id !== "work" || event.detail.serverResponse.includes('id="work"')) return;
  event.detail.shouldSwap = false;
  showUnsaved(event);
});
document.addEventListener("htmx:sendError", showUnsaved);

// A progress card polls its own page. Once the reply has no such card, the work has ended.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.id !== "progress" || detail.serverResponse.includes('id="progress"')) return;
  detail.shouldSwap = false;
  location.reload();
});
document.addEventListener("htmx:sendError", ({ detail }) => {
  if (detail.target.id === "progress") setTimeout(() => htmx.trigger(detail.target, "retry"), 2000);
});

// A secret is the reply to a POST. Reloading should lead on, and not make a second one.
const onward = document.querySelector(".card:has(#secret) > .actions > a");
if (onward) history.replaceState(null, "", onward.href);

if (document.getElementById("swagger-ui")) {
  const dark = matchMedia("(prefers-color-scheme: dark)");
  dark.onchange = () => document.documentElement.classList.toggle("dark-mode", dark.matches);
  dark.onchange();
}

addEventListener("beforeprint", () => document.querySelectorAll(".fold").forEach((fold) => (fold.open = true)));

showFields();
// Going back restores a form's values only after scripts have run.
addEventListener("pageshow", showFields);
document.addEventListener("htmx:load", showFields);
