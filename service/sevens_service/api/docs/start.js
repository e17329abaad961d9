// From this file's address, which has any prefix that a proxy adds, and less any password.
const root = location.origin + new URL("..", document.currentScript.src).pathname;
const url = `${root}openapi.json`;

// Swagger UI waits for the end of an answer, so on a stream it would spin for ever.
const noTryingStreams = {
  statePlugins: {
    spec: { wrapSelectors: { allowTryItOutFor: () => (_, path) => !path.endsWith("/stream") } },
  },
};

fetch(url)
  .then((response) => response.json())
  .then((spec) => {
    const ui = SwaggerUIBundle({
      spec: { ...spec, servers: [{ url: root.slice(0, -1) }] },
      dom_id: "#swagger-ui",
      deepLinking: true,
      displayOperationId: true,
      tryItOutEnabled: true,
      plugins: [noTryingStreams],
      validatorUrl: null, // The default sends the spec's address to an outside service.
    });
    ui.specActions.updateUrl(url); // For the link under the title.
  })
  .catch((error) => (document.body.textContent = `${url} could not be loaded: ${error.message}`));
