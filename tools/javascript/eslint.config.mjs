// The page's scripts share one scope, so names across files are left to the type checker.
import js from "@eslint/js";

const unsafe = "Users' text must stay text: build elements instead.";

export default [
  js.configs.recommended,
  {
    languageOptions: { ecmaVersion: 2022, sourceType: "script" },
    rules: {
      "no-undef": "off",
      "no-unused-vars": ["error", { vars: "local" }],
      "eqeqeq": "error",
      "no-var": "error",
      "no-eval": "error",
      "no-new-func": "error",
      "no-shadow": "error",
      "semi": "error",
      "no-restricted-properties": ["error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML", "write"].map((property) => ({ property, message: unsafe }))],
    },
  },
];
