// Ties the page's controls to its views.

import { droppedFiles, tarOf } from "./bundle.js";
import { Refusal, remembered, token } from "./client.js";
import { searchView, verdictView } from "./views.js";
import { words } from "./words.js";

const byId = (id) => document.getElementById(id);
const chosenLanguage = remembered("localStorage", "errkb-language");
const wishes = [
  new URLSearchParams(window.location.search).get("lang"),
  chosenLanguage.get(),
  ...window.navigator.languages.map((tag) => tag.split("-")[0]),
];

let language = wishes.find((wish) => Object.hasOwn(words, wish)) ?? "en";
let view = null;
let chosenFiles = null;
let requests = new AbortController();

function translate() {
  document.documentElement.lang = language;
  byId("language").lang = language === "zh" ? "en" : "zh";
  for (const element of document.querySelectorAll("[data-word]")) {
    element.textContent = words[language][element.dataset.word];
  }
  for (const element of document.querySelectorAll("[data-label]")) {
    element.placeholder = words[language][element.dataset.label];
    element.setAttribute("aria-label", element.placeholder);
  }
}

function complain(text) {
  byId("trouble").textContent = text;
  if (text !== "") byId("trouble").scrollIntoView({ block: "nearest" });
}

function onFailure(failure) {
  const say = words[language];
  if (failure.name === "AbortError") return;
  if (!(failure instanceof Refusal)) {
    complain(say.unreachable);
  } else if (failure.status === 401) {
    complain(token.get() ? say.wrongToken : "");
    byId("unlock").hidden = false;
    byId("token").focus();
  } else {
    complain(failure.message || say.status(failure.status));
  }
}

/** Shown again, a view keeps the reader's place and what was unfolded. */
async function show(next) {
  const result = byId("result");
  const isAgain = next === view && result.childElementCount > 0;
  const unfolded = [...result.children].filter(({ open }) => open).map(({ dataset }) => dataset.key);
  view = next;
  requests.abort();
  requests = new AbortController();
  const { signal } = requests;
  complain("");
  byId("progress").textContent = words[language].working;
  result.setAttribute("aria-busy", "true");

  const shown = await view({ language, say: words[language], signal, onFailure }).catch(onFailure);
  if (signal.aborted) return;
  result.setAttribute("aria-busy", "false");
  result.replaceChildren(...(shown?.elements ?? []));
  byId("progress").textContent = shown?.caption ?? "";
  if (isAgain) {
    for (const drawer of result.querySelectorAll(".drawer")) {
      drawer.open = unfolded.includes(drawer.dataset.key);
    }
  } else if (shown) {
    result.focus({ preventScroll: true });
    byId("progress").scrollIntoView();
  }
}

function settings() {
  return byId("environment").value.split(/[\s,，]+/).filter(Boolean);
}

/** The pasted text; without any, the files chosen last, perhaps with other settings. */
function diagnose() {
  const text = byId("log").value;
  const pasted = { body: new Blob([text]), name: "", describe: (say) => say.pastedText };
  const log = text.trim() === "" ? chosenFiles : pasted;
  if (log) {
    show(verdictView(log, settings));
  } else {
    complain(words[language].nothingPasted);
    byId("log").focus();
  }
}

function diagnoseFiles(files) {
  if (files.length === 0) {
    complain(words[language].noFiles);
    return;
  }
  const [{ path, file }] = files;
  chosenFiles =
    files.length === 1
      ? { body: file, name: path, describe: () => path }
      : { body: tarOf(files), name: "upload", describe: (say) => say.files(files.length) };
  show(verdictView(chosenFiles, settings));
}

function onSubmit(id, action) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

onSubmit("diagnose", diagnose);
onSubmit("search", () => show(searchView(byId("query").value)));
onSubmit("unlock", () => {
  token.set(byId("token").value.trim());
  byId("unlock").reset();
  byId("unlock").hidden = true;
  show(view);
});

byId("log").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) diagnose();
});
byId("choose").addEventListener("click", () => byId("files").click());
byId("files").addEventListener("change", ({ target }) => {
  const files = [...target.files].map((file) => ({ path: file.name, file }));
  target.value = ""; // So that the same file can be chosen again.
  if (files.length > 0) diagnoseFiles(files);
});

byId("language").addEventListener("click", () => {
  language = language === "zh" ? "en" : "zh";
  chosenLanguage.set(language);
  translate();
  complain("");
  if (view) show(view);
});

for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", name === "dragover");
    if (name === "drop") droppedFiles(event.dataTransfer).then(diagnoseFiles, onFailure);
  });
}

translate();
