// ESLint stays at version 9, the last that runs on Debian 12's Node.js 18.
import js from "@eslint/js";
import globals from "globals";

const relativeImports = {
  regex: "^[./]",
  message: 'Write "doudizhu/x.js": paths do not resolve in the stand-alone review.',
};

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { "no-restricted-imports": ["error", { patterns: [relativeImports] }] },
  },
];
