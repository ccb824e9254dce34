// For the scripts of HTML reports and the service's page. scripts/lint installs ESLint in build/.
const { configs } = require("@eslint/js");

module.exports = [
  configs.recommended,
  {
    languageOptions: {
      ecmaVersion: 2022,
      sourceType: "script",
      globals: { CustomEvent: "readonly", document: "readonly", window: "readonly" },
    },
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      strict: ["error", "global"],
      // Log text must never be parsed as markup.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML", "write"].map((property) => ({ property })),
      ],
    },
  },
  {
    files: ["src/http/web/*.js"],
    languageOptions: {
      sourceType: "module",
      globals: Object.fromEntries(
        ["AbortController", "Blob", "DOMParser", "TextEncoder", "URLSearchParams", "fetch"].map(
          (name) => [name, "readonly"],
        ),
      ),
    },
  },
];
