// bundle.mjs SOURCES WORKBENCH: bundles each of the site's scripts into a C++ string literal. The build copies this file, and runs
// it where it has installed the packages.
import { build } from "esbuild";

const [sources, workbench] = process.argv.slice(2);
await build({
  entryPoints: {
    report: `${sources}/page.ts`,
    viewer: `${sources}/viewer/main.ts`,
    workbench: `${workbench}/page/main.ts`,
  },
  nodePaths: ["node_modules"],
  bundle: true,
  minify: true,
  target: "es2020",
  banner: { js: 'R"embedded(' },
  footer: { js: ')embedded"' },
  outdir: ".",
  outExtension: { ".js": ".js.inc" },
});
