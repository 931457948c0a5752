// A host that brings its own data, listens to the element and uses the report.

/** Made-up figures. A real portal would fetch its own. */
const PATHS = `path,conversions,nulls,value
Search,310,5200,24800
Email,140,3900,9100
Social,45,6100,2900
Social > Search,120,1500,10300
Email > Search,150,1100,12600
Social > Email,50,1300,3400
`;

const status = /** @type {HTMLElement} */ (document.querySelector("[role=status]"));
const element = /** @type {import("../element/types.js").PathCreditElement} */ (document.querySelector("path-credit"));

element.addEventListener("progress", ({ detail }) => {
  status.textContent = `Working: ${detail.stage}`;
});
element.addEventListener("error", ({ detail }) => {
  status.textContent = detail.message;
});
element.addEventListener("result", ({ detail: report }) => {
  status.textContent = `${report.data.conversions} conversions through ${report.data.channels.length} channels`;
});

await customElements.whenDefined("path-credit");
await element.load(PATHS);
await element.run();

export {};
