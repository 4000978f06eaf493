import { defineConfig } from "vite";

// GraphiQL inlines its fonts for every script. The Latin faces are a small
// part of that, and other scripts fall back to the reader's own fonts.
const latinFontsOnly = {
  postcssPlugin: "latin-fonts-only",
  AtRule: {
    "font-face"(face) {
      if (!/unicode-range:\s*U\+0+-0*FF\b/i.test(face.toString())) face.remove();
    },
  },
};

export default defineConfig({
  root: "web",
  css: { postcss: { plugins: [latinFontsOnly] } },
  // The Go handler replaces this with a new value in each response.
  html: { cspNonce: "{{nonce}}" },
  build: {
    outDir: "../dist",
    emptyOutDir: true,
    assetsInlineLimit: 0,
    license: { fileName: "licenses.md" },
    chunkSizeWarningLimit: 1200,
    rolldownOptions: {
      input: ["web/console.html", "web/playground.html"],
      // Libraries say "use client", which means nothing without server rendering.
      checks: { moduleLevelDirective: false },
    },
  },
});
