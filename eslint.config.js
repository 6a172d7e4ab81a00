import js from "@eslint/js";
import globals from "globals";

// A script joins this list when it is written or rewritten.
const files = [
  "san_core/viewer/static/*.js",
  "demo/static/ask/{address,compare,dragging,experiment,folds,gallery,index,introduction,maps,models,notice,open,phrases,saving,toolbar}.js",
  "demo/static/browser/*.js",
  "demo/static/how/{folds,index,keys,transformer}.js",
  "demo/static/shell/*.js",
  "demo/static/tour/letters.js",
  "demo/static/train/{index,status}.js",
];

export default [
  {
    files,
    languageOptions: { globals: globals.browser },
    rules: { ...js.configs.recommended.rules, eqeqeq: ["error", "smart"], "prefer-const": "error" },
  },
];
