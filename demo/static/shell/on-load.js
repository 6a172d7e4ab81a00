// Gradio runs this in the header and in each tab.
/* global element, props */
const app = element.closest("gradio-app");
const home = app.src || app.space ? props.home.url : location.origin + location.pathname.replace(/\/?$/, "/");

/** For the two modules that load the rest. They import nothing, so a new address is a whole new try. */
const first = (name, tries = 0) =>
  new Promise((resolve, reject) => {
    import(`${home}page/static/shell/${name}.js${tries ? `?${tries}` : ""}`).then(resolve, () => setTimeout(reject, 500 * tries));
    setTimeout(reject, 8000);
  }).catch(() => first(name, tries + 1));

app.sanLoader ??= Promise.all([first("modules"), first("connection")]).then(([{ loader }, connection]) => loader(connection));
app.sanLoader.then(async (load) => (await load("page.js")).attach(props.value, element, load));
