// Puts YASGUI in the place of the plain form, once both its files have come with the right hashes.
const form = document.getElementById("query-form");
const host = document.getElementById("yasgui");

function load(tag, attributes) {
  return new Promise((onload, onerror) => {
    const element = document.createElement(tag);
    document.head.append(Object.assign(element, { crossOrigin: "anonymous", onload, onerror }, attributes));
  });
}

function start() {
  // These two would send what is typed to another site.
  Yasgui.Yasqe.defaults.autocompleters = Yasgui.Yasqe.defaults.autocompleters.filter(
    (name) => name !== "property" && name !== "class",
  );
  host.hidden = false;
  const yasgui = new Yasgui(host, {
    requestConfig: { endpoint: new URL(host.dataset.endpoint, location).href },
    copyEndpointOnNewTab: false,
    persistenceId: null,
  });
  // A link shared from YASGUI brings its own query.
  if (!location.hash.includes("query=")) yasgui.getTab().setQuery(form.elements.query.value);
  form.hidden = true;
}

const { script, scriptHash, style, styleHash } = host.dataset;
Promise.all([
  load("script", { src: script, integrity: scriptHash }),
  load("link", { rel: "stylesheet", href: style, integrity: styleHash }),
]).then(start, () => console.info("YASGUI did not load; the plain form stays."));
