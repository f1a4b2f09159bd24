import js from "@eslint/js";
import globals from "globals";

// Either would switch tsc off for whatever it touches.
const noUncheckedCode = {
  create: (context) => ({
    Program() {
      for (const { value, loc } of context.sourceCode.getAllComments()) {
        if (/@ts-(nocheck|ignore|expect-error)|@\w+ \{(\*|.*\bany\b.*)\}/.test(value)) {
          context.report({ loc, message: "Give this a real type." });
        }
      }
    },
  }),
};

export default [
  { ignores: [".venv", "build", "dist"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-unused-vars": ["error", { ignoreRestSiblings: true }],
      "no-var": "error",
      "prefer-const": ["error", { destructuring: "all" }],
    },
  },
  {
    files: ["assets/**/*.js"],
    languageOptions: { globals: globals.browser },
    plugins: { own: { rules: { "no-unchecked-code": noUncheckedCode } } },
    rules: {
      "own/no-unchecked-code": "error",
      "no-restricted-syntax": [
        "error",
        {
          selector: "AwaitExpression:not(:function AwaitExpression)",
          message: "No top-level await: WebKit runs a module's second importer too early.",
        },
      ],
    },
  },
  { files: ["tests/js/*.js"], languageOptions: { globals: globals.node } },
];
