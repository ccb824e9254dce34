// A view is a function from {language, say, signal, onFailure} to {caption, elements}, so that it
// can be shown again in another language or with a token.

import { fetchJson, fetchView } from "./client.js";

const SEARCH_LIMIT = 20;

function element(name, text) {
  return Object.assign(document.createElement(name), { textContent: text });
}

/** Its content is fetched when it is first opened. */
function drawer(key, heading, fetchContent, onFailure) {
  const details = Object.assign(document.createElement("details"), { className: "drawer" });
  details.dataset.key = key;
  details.appendChild(document.createElement("summary")).append(...heading);
  let isAsked = false;
  details.addEventListener("toggle", async () => {
    if (!details.open || isAsked) return;
    isAsked = true;
    try {
      details.append(await fetchContent());
    } catch (failure) {
      isAsked = details.open = false;
      onFailure(failure);
    }
  });
  return details;
}

/** @param {{body: Blob, name: string, describe: Function}} log */
export function verdictView(log, settings) {
  return async ({ language, say, signal, onFailure }) => {
    const parameters = [["lang", language], ["name", log.name]];
    parameters.push(...settings().map((setting) => ["env", setting]));
    const ask = (path) => fetchView(path, parameters, { body: log.body, signal });
    const verdict = await ask("v1/diagnose");
    const matches = drawer("matches", [say.allMatches], () => ask("v1/match"), onFailure);
    // A few pasted words are no job's log, but a record may still go by them.
    matches.open = verdict.querySelector(".match") === null && log.name === "";
    return { caption: say.verdictOn(log.describe(say)), elements: [verdict, matches] };
  };
}

export function searchView(query) {
  return async ({ language, say, signal, onFailure }) => {
    const parameters = { lang: language, q: query, limit: SEARCH_LIMIT };
    const { records } = await fetchJson("v1/search", parameters, { signal });
    const elements = records.map(({ id, signature }) => {
      const path = `v1/signatures/${encodeURIComponent(id)}`;
      const heading = [element("b", signature), " ", element("code", id)];
      return drawer(id, heading, () => fetchView(path, [["lang", language]], { signal }), onFailure);
    });
    return { caption: say.found(records.length, query), elements };
  };
}
