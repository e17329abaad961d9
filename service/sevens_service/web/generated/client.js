// Generated from clients/typescript by scripts/generate. Do not edit.

// src/checks.ts
function serverUrl(url) {
  const page = globalThis.location?.href;
  try {
    const parsed = new URL(url, page);
    if (/^https?:$/.test(parsed.protocol) && !parsed.search && !parsed.hash) return parsed;
  } catch {
  }
  throw new TypeError("The server's URL must look like http://127.0.0.1:8000.");
}
function secret(what, value) {
  if (value == null || /^[!-~]([ -~]*[!-~])?$/.test(value)) return value ?? null;
  throw new TypeError(`The ${what} must be printable ASCII, with no space or newline around it.`);
}
function keyOrNew(key) {
  return key == null ? randomKey() : secret("idempotency key", String(key));
}
function randomKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  bytes[6] = 64 | bytes[6] & 15;
  bytes[8] = 128 | bytes[8] & 63;
  const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return hex.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}
function keyForPart(key, part) {
  if (!part) return key;
  if (!/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(key)) return `${key}-${part}`;
  return key.slice(0, -7) + (parseInt(key.slice(-7), 16) ^ part).toString(16).padStart(7, "0");
}
function isPass(move) {
  if (typeof move !== "string") throw new TypeError(`A move is a card or "pass", not ${move}.`);
  return move.trim().toLowerCase() === "pass";
}

// src/errors.ts
var SevensError = class extends Error {
  name = "SevensError";
  /** The API's code, such as `not_your_turn`. It may be one that this release does not know. */
  code;
  detail;
  status;
  errors;
  /** In seconds. */
  retryAfter;
  constructor(code, detail, facts = {}) {
    super(`${detail} (${code})`, facts);
    this.code = code;
    this.detail = detail;
    this.status = facts.status;
    this.errors = facts.errors ?? [];
    this.retryAfter = facts.retryAfter;
  }
};
var InvalidRequest = class extends SevensError {
  name = "InvalidRequest";
};
var Unauthorized = class extends SevensError {
  name = "Unauthorized";
};
var Forbidden = class extends SevensError {
  name = "Forbidden";
};
var NotFound = class extends SevensError {
  name = "NotFound";
};
var Conflict = class extends SevensError {
  name = "Conflict";
};
var RateLimited = class extends SevensError {
  name = "RateLimited";
};
var Unavailable = class extends SevensError {
  name = "Unavailable";
};
var ConnectionFailed = class extends Unavailable {
  name = "ConnectionFailed";
};
var BY_STATUS = {
  400: InvalidRequest,
  401: Unauthorized,
  403: Forbidden,
  404: NotFound,
  409: Conflict,
  413: InvalidRequest,
  422: InvalidRequest,
  429: RateLimited,
  502: Unavailable,
  503: Unavailable,
  504: Unavailable
};
function hasCode(error, ...codes) {
  return error instanceof SevensError && codes.includes(error.code);
}
function fromProblem(problem, retryAfter) {
  const { code, detail, status, errors } = problem;
  return new (BY_STATUS[status] ?? SevensError)(code, detail, { status, errors, retryAfter });
}
async function fromResponse(response, origin) {
  const { status } = response;
  const seconds = response.headers.get("Retry-After") ?? "";
  const retryAfter = /^\d+$/.test(seconds) ? Number(seconds) : void 0;
  const text = await response.text();
  try {
    const problem = JSON.parse(text);
    if (problem.code && problem.detail) return fromProblem({ ...problem, status }, retryAfter);
  } catch {
  }
  let detail = `${origin} answered ${status}, and not as a Sevens server does.`;
  const location = status >= 300 && status < 400 && response.headers.get("Location");
  if (location || response.type === "opaqueredirect") {
    const where = location ? `(${status}) to ${JSON.stringify(location.slice(0, 300))}` : "elsewhere";
    detail = `${origin} redirects ${where}. Use the server's own URL.`;
  }
  return fromProblem({ code: "unexpected_response", detail, status }, retryAfter);
}
function fromFailure(failure, origin) {
  if (failure instanceof SevensError) return failure;
  const { message, cause } = failure;
  const reason = cause instanceof Error && cause.message || message;
  const detail = `No answer from ${origin}: ${reason}.`;
  return new ConnectionFailed("connection_failed", detail, { cause: failure });
}

// src/generated/core/bodySerializer.gen.ts
var jsonBodySerializer = {
  bodySerializer: (body) => JSON.stringify(body, (_key, value) => typeof value === "bigint" ? value.toString() : value)
};

// src/generated/core/serverSentEvents.gen.ts
var createSseClient = ({
  onRequest,
  onSseError,
  onSseEvent,
  responseTransformer,
  responseValidator,
  sseDefaultRetryDelay,
  sseMaxRetryAttempts,
  sseMaxRetryDelay,
  sseSleepFn,
  url,
  ...options
}) => {
  let lastEventId;
  const sleep2 = sseSleepFn ?? ((ms) => new Promise((resolve) => setTimeout(resolve, ms)));
  const createStream = async function* () {
    let retryDelay = sseDefaultRetryDelay ?? 3e3;
    let attempt = 0;
    const signal = options.signal ?? new AbortController().signal;
    while (true) {
      if (signal.aborted) break;
      attempt++;
      const headers = options.headers instanceof Headers ? options.headers : new Headers(options.headers);
      if (lastEventId !== void 0) {
        headers.set("Last-Event-ID", lastEventId);
      }
      try {
        const requestInit = {
          redirect: "follow",
          ...options,
          body: options.serializedBody,
          headers,
          signal
        };
        let request = new Request(url, requestInit);
        if (onRequest) {
          request = await onRequest(url, requestInit);
        }
        const _fetch = options.fetch ?? globalThis.fetch;
        const response = await _fetch(request);
        if (!response.ok) throw new Error(`SSE failed: ${response.status} ${response.statusText}`);
        if (!response.body) throw new Error("No body in SSE response");
        const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
        let buffer = "";
        const abortHandler = () => {
          try {
            reader.cancel();
          } catch {
          }
        };
        signal.addEventListener("abort", abortHandler);
        try {
          while (true) {
            const { done, value } = await reader.read();
            if (done) break;
            buffer += value;
            buffer = buffer.replace(/\r\n/g, "\n").replace(/\r/g, "\n");
            const chunks = buffer.split("\n\n");
            buffer = chunks.pop() ?? "";
            for (const chunk of chunks) {
              const lines = chunk.split("\n");
              const dataLines = [];
              let eventName;
              for (const line of lines) {
                if (line.startsWith("data:")) {
                  dataLines.push(line.replace(/^data:\s*/, ""));
                } else if (line.startsWith("event:")) {
                  eventName = line.replace(/^event:\s*/, "");
                } else if (line.startsWith("id:")) {
                  lastEventId = line.replace(/^id:\s*/, "");
                } else if (line.startsWith("retry:")) {
                  const parsed = Number.parseInt(line.replace(/^retry:\s*/, ""), 10);
                  if (!Number.isNaN(parsed)) {
                    retryDelay = parsed;
                  }
                }
              }
              let data;
              let parsedJson = false;
              if (dataLines.length) {
                const rawData = dataLines.join("\n");
                try {
                  data = JSON.parse(rawData);
                  parsedJson = true;
                } catch {
                  data = rawData;
                }
              }
              if (parsedJson) {
                if (responseValidator) {
                  await responseValidator(data);
                }
                if (responseTransformer) {
                  data = await responseTransformer(data);
                }
              }
              onSseEvent?.({
                data,
                event: eventName,
                id: lastEventId,
                retry: retryDelay
              });
              if (dataLines.length) {
                yield data;
              }
            }
          }
        } finally {
          signal.removeEventListener("abort", abortHandler);
          reader.releaseLock();
        }
        break;
      } catch (error) {
        onSseError?.(error);
        if (sseMaxRetryAttempts !== void 0 && attempt >= sseMaxRetryAttempts) {
          break;
        }
        const backoff = Math.min(retryDelay * 2 ** (attempt - 1), sseMaxRetryDelay ?? 3e4);
        await sleep2(backoff);
      }
    }
  };
  const stream = createStream();
  return { stream };
};

// src/generated/core/pathSerializer.gen.ts
var separatorArrayExplode = (style) => {
  switch (style) {
    case "label":
      return ".";
    case "matrix":
      return ";";
    case "simple":
      return ",";
    default:
      return "&";
  }
};
var separatorArrayNoExplode = (style) => {
  switch (style) {
    case "form":
      return ",";
    case "pipeDelimited":
      return "|";
    case "spaceDelimited":
      return "%20";
    default:
      return ",";
  }
};
var separatorObjectExplode = (style) => {
  switch (style) {
    case "label":
      return ".";
    case "matrix":
      return ";";
    case "simple":
      return ",";
    default:
      return "&";
  }
};
var serializeArrayParam = ({
  allowReserved,
  explode,
  name,
  style,
  value
}) => {
  if (!explode) {
    const joinedValues2 = (allowReserved ? value : value.map((v) => encodeURIComponent(v))).join(separatorArrayNoExplode(style));
    switch (style) {
      case "label":
        return `.${joinedValues2}`;
      case "matrix":
        return `;${name}=${joinedValues2}`;
      case "simple":
        return joinedValues2;
      default:
        return `${name}=${joinedValues2}`;
    }
  }
  const separator = separatorArrayExplode(style);
  const joinedValues = value.map((v) => {
    if (style === "label" || style === "simple") {
      return allowReserved ? v : encodeURIComponent(v);
    }
    return serializePrimitiveParam({
      allowReserved,
      name,
      value: v
    });
  }).join(separator);
  return style === "label" || style === "matrix" ? separator + joinedValues : joinedValues;
};
var serializePrimitiveParam = ({
  allowReserved,
  name,
  value
}) => {
  if (value === void 0 || value === null) {
    return "";
  }
  if (typeof value === "object") {
    throw new Error(
      "Deeply-nested arrays/objects aren\u2019t supported. Provide your own `querySerializer()` to handle these."
    );
  }
  return `${name}=${allowReserved ? value : encodeURIComponent(value)}`;
};
var serializeObjectParam = ({
  allowReserved,
  explode,
  name,
  style,
  value,
  valueOnly
}) => {
  if (value instanceof Date) {
    return valueOnly ? value.toISOString() : `${name}=${value.toISOString()}`;
  }
  if (style !== "deepObject" && !explode) {
    let values = [];
    Object.entries(value).forEach(([key, v]) => {
      values = [...values, key, allowReserved ? v : encodeURIComponent(v)];
    });
    const joinedValues2 = values.join(",");
    switch (style) {
      case "form":
        return `${name}=${joinedValues2}`;
      case "label":
        return `.${joinedValues2}`;
      case "matrix":
        return `;${name}=${joinedValues2}`;
      default:
        return joinedValues2;
    }
  }
  const separator = separatorObjectExplode(style);
  const joinedValues = Object.entries(value).map(
    ([key, v]) => serializePrimitiveParam({
      allowReserved,
      name: style === "deepObject" ? `${name}[${key}]` : key,
      value: v
    })
  ).join(separator);
  return style === "label" || style === "matrix" ? separator + joinedValues : joinedValues;
};

// src/generated/core/utils.gen.ts
var PATH_PARAM_RE = /\{[^{}]+\}/g;
var defaultPathSerializer = ({ path, url: _url }) => {
  let url = _url;
  const matches = _url.match(PATH_PARAM_RE);
  if (matches) {
    for (const match of matches) {
      let explode = false;
      let name = match.substring(1, match.length - 1);
      let style = "simple";
      if (name.endsWith("*")) {
        explode = true;
        name = name.substring(0, name.length - 1);
      }
      if (name.startsWith(".")) {
        name = name.substring(1);
        style = "label";
      } else if (name.startsWith(";")) {
        name = name.substring(1);
        style = "matrix";
      }
      const value = path[name];
      if (value === void 0 || value === null) {
        continue;
      }
      if (Array.isArray(value)) {
        url = url.replace(match, serializeArrayParam({ explode, name, style, value }));
        continue;
      }
      if (typeof value === "object") {
        url = url.replace(
          match,
          serializeObjectParam({
            explode,
            name,
            style,
            value,
            valueOnly: true
          })
        );
        continue;
      }
      if (style === "matrix") {
        url = url.replace(
          match,
          `;${serializePrimitiveParam({
            name,
            value
          })}`
        );
        continue;
      }
      const replaceValue = encodeURIComponent(
        style === "label" ? `.${value}` : value
      );
      url = url.replace(match, replaceValue);
    }
  }
  return url;
};
var getUrl = ({
  baseUrl,
  path,
  query,
  querySerializer,
  url: _url
}) => {
  const pathUrl = _url.startsWith("/") ? _url : `/${_url}`;
  let url = (baseUrl ?? "") + pathUrl;
  if (path) {
    url = defaultPathSerializer({ path, url });
  }
  let search = query ? querySerializer(query) : "";
  if (search.startsWith("?")) {
    search = search.substring(1);
  }
  if (search) {
    url += `?${search}`;
  }
  return url;
};
function getValidRequestBody(options) {
  const hasBody = options.body !== void 0;
  const isSerializedBody = hasBody && options.bodySerializer;
  if (isSerializedBody) {
    if ("serializedBody" in options) {
      const hasSerializedBody = options.serializedBody !== void 0 && options.serializedBody !== "";
      return hasSerializedBody ? options.serializedBody : null;
    }
    return options.body !== "" ? options.body : null;
  }
  if (hasBody) {
    return options.body;
  }
  return void 0;
}

// src/generated/core/auth.gen.ts
var getAuthToken = async (auth, callback) => {
  const token = typeof callback === "function" ? await callback(auth) : callback;
  if (!token) {
    return;
  }
  if (auth.scheme === "bearer") {
    return `Bearer ${token}`;
  }
  if (auth.scheme === "basic") {
    return `Basic ${btoa(token)}`;
  }
  return token;
};

// src/generated/client/utils.gen.ts
var createQuerySerializer = ({
  parameters = {},
  ...args
} = {}) => {
  const querySerializer = (queryParams) => {
    const search = [];
    if (queryParams && typeof queryParams === "object") {
      for (const name in queryParams) {
        const value = queryParams[name];
        if (value === void 0 || value === null) {
          continue;
        }
        const options = parameters[name] || args;
        if (Array.isArray(value)) {
          const serializedArray = serializeArrayParam({
            allowReserved: options.allowReserved,
            explode: true,
            name,
            style: "form",
            value,
            ...options.array
          });
          if (serializedArray) search.push(serializedArray);
        } else if (typeof value === "object") {
          const serializedObject = serializeObjectParam({
            allowReserved: options.allowReserved,
            explode: true,
            name,
            style: "deepObject",
            value,
            ...options.object
          });
          if (serializedObject) search.push(serializedObject);
        } else {
          const serializedPrimitive = serializePrimitiveParam({
            allowReserved: options.allowReserved,
            name,
            value
          });
          if (serializedPrimitive) search.push(serializedPrimitive);
        }
      }
    }
    return search.join("&");
  };
  return querySerializer;
};
var getParseAs = (contentType) => {
  if (!contentType) {
    return "stream";
  }
  const cleanContent = contentType.split(";")[0]?.trim();
  if (!cleanContent) {
    return;
  }
  if (cleanContent.startsWith("application/json") || cleanContent.endsWith("+json")) {
    return "json";
  }
  if (cleanContent === "multipart/form-data") {
    return "formData";
  }
  if (["application/", "audio/", "image/", "video/"].some((type) => cleanContent.startsWith(type))) {
    return "blob";
  }
  if (cleanContent.startsWith("text/")) {
    return "text";
  }
  return;
};
var checkForExistence = (options, name) => {
  if (!name) {
    return false;
  }
  if (options.headers.has(name) || options.query?.[name] || options.headers.get("Cookie")?.includes(`${name}=`)) {
    return true;
  }
  return false;
};
var setAuthParams = async ({
  security,
  ...options
}) => {
  for (const auth of security) {
    if (checkForExistence(options, auth.name)) {
      continue;
    }
    const token = await getAuthToken(auth, options.auth);
    if (!token) {
      continue;
    }
    const name = auth.name ?? "Authorization";
    switch (auth.in) {
      case "query":
        if (!options.query) {
          options.query = {};
        }
        options.query[name] = token;
        break;
      case "cookie":
        options.headers.append("Cookie", `${name}=${token}`);
        break;
      case "header":
      default:
        options.headers.set(name, token);
        break;
    }
  }
};
var buildUrl = (options) => getUrl({
  baseUrl: options.baseUrl,
  path: options.path,
  query: options.query,
  querySerializer: typeof options.querySerializer === "function" ? options.querySerializer : createQuerySerializer(options.querySerializer),
  url: options.url
});
var mergeConfigs = (a, b) => {
  const config = { ...a, ...b };
  if (config.baseUrl?.endsWith("/")) {
    config.baseUrl = config.baseUrl.substring(0, config.baseUrl.length - 1);
  }
  config.headers = mergeHeaders(a.headers, b.headers);
  return config;
};
var headersEntries = (headers) => {
  const entries = [];
  headers.forEach((value, key) => {
    entries.push([key, value]);
  });
  return entries;
};
var mergeHeaders = (...headers) => {
  const mergedHeaders = new Headers();
  for (const header of headers) {
    if (!header) {
      continue;
    }
    const iterator = header instanceof Headers ? headersEntries(header) : Object.entries(header);
    for (const [key, value] of iterator) {
      if (value === null) {
        mergedHeaders.delete(key);
      } else if (Array.isArray(value)) {
        for (const v of value) {
          mergedHeaders.append(key, v);
        }
      } else if (value !== void 0) {
        mergedHeaders.set(
          key,
          typeof value === "object" ? JSON.stringify(value) : value
        );
      }
    }
  }
  return mergedHeaders;
};
var Interceptors = class {
  fns = [];
  clear() {
    this.fns = [];
  }
  eject(id) {
    const index = this.getInterceptorIndex(id);
    if (this.fns[index]) {
      this.fns[index] = null;
    }
  }
  exists(id) {
    const index = this.getInterceptorIndex(id);
    return Boolean(this.fns[index]);
  }
  getInterceptorIndex(id) {
    if (typeof id === "number") {
      return this.fns[id] ? id : -1;
    }
    return this.fns.indexOf(id);
  }
  update(id, fn) {
    const index = this.getInterceptorIndex(id);
    if (this.fns[index]) {
      this.fns[index] = fn;
      return id;
    }
    return false;
  }
  use(fn) {
    this.fns.push(fn);
    return this.fns.length - 1;
  }
};
var createInterceptors = () => ({
  error: new Interceptors(),
  request: new Interceptors(),
  response: new Interceptors()
});
var defaultQuerySerializer = createQuerySerializer({
  allowReserved: false,
  array: {
    explode: true,
    style: "form"
  },
  object: {
    explode: true,
    style: "deepObject"
  }
});
var defaultHeaders = {
  "Content-Type": "application/json"
};
var createConfig = (override = {}) => ({
  ...jsonBodySerializer,
  headers: defaultHeaders,
  parseAs: "auto",
  querySerializer: defaultQuerySerializer,
  ...override
});

// src/generated/client/client.gen.ts
var createClient = (config = {}) => {
  let _config = mergeConfigs(createConfig(), config);
  const getConfig = () => ({ ..._config });
  const setConfig = (config2) => {
    _config = mergeConfigs(_config, config2);
    return getConfig();
  };
  const interceptors = createInterceptors();
  const beforeRequest = async (options) => {
    const opts = {
      ..._config,
      ...options,
      fetch: options.fetch ?? _config.fetch ?? globalThis.fetch,
      headers: mergeHeaders(_config.headers, options.headers),
      serializedBody: void 0
    };
    if (opts.security) {
      await setAuthParams({
        ...opts,
        security: opts.security
      });
    }
    if (opts.requestValidator) {
      await opts.requestValidator(opts);
    }
    if (opts.body !== void 0 && opts.bodySerializer) {
      opts.serializedBody = opts.bodySerializer(opts.body);
    }
    if (opts.body === void 0 || opts.serializedBody === "") {
      opts.headers.delete("Content-Type");
    }
    const resolvedOpts = opts;
    const url = buildUrl(resolvedOpts);
    return { opts: resolvedOpts, url };
  };
  const request = async (options) => {
    const { opts, url } = await beforeRequest(options);
    const requestInit = {
      redirect: "follow",
      ...opts,
      body: getValidRequestBody(opts)
    };
    let request2 = new Request(url, requestInit);
    for (const fn of interceptors.request.fns) {
      if (fn) {
        request2 = await fn(request2, opts);
      }
    }
    const _fetch = opts.fetch;
    let response;
    try {
      response = await _fetch(request2);
    } catch (error2) {
      let finalError2 = error2;
      for (const fn of interceptors.error.fns) {
        if (fn) {
          finalError2 = await fn(error2, void 0, request2, opts);
        }
      }
      finalError2 = finalError2 || {};
      if (opts.throwOnError) {
        throw finalError2;
      }
      return opts.responseStyle === "data" ? void 0 : {
        error: finalError2,
        request: request2,
        response: void 0
      };
    }
    for (const fn of interceptors.response.fns) {
      if (fn) {
        response = await fn(response, request2, opts);
      }
    }
    const result = {
      request: request2,
      response
    };
    if (response.ok) {
      const parseAs = (opts.parseAs === "auto" ? getParseAs(response.headers.get("Content-Type")) : opts.parseAs) ?? "json";
      if (response.status === 204 || response.headers.get("Content-Length") === "0") {
        let emptyData;
        switch (parseAs) {
          case "arrayBuffer":
          case "blob":
          case "text":
            emptyData = await response[parseAs]();
            break;
          case "formData":
            emptyData = new FormData();
            break;
          case "stream":
            emptyData = response.body;
            break;
          case "json":
          default:
            emptyData = {};
            break;
        }
        return opts.responseStyle === "data" ? emptyData : {
          data: emptyData,
          ...result
        };
      }
      let data;
      switch (parseAs) {
        case "arrayBuffer":
        case "blob":
        case "formData":
        case "text":
          data = await response[parseAs]();
          break;
        case "json": {
          const text = await response.text();
          data = text ? JSON.parse(text) : {};
          break;
        }
        case "stream":
          return opts.responseStyle === "data" ? response.body : {
            data: response.body,
            ...result
          };
      }
      if (parseAs === "json") {
        if (opts.responseValidator) {
          await opts.responseValidator(data);
        }
        if (opts.responseTransformer) {
          data = await opts.responseTransformer(data);
        }
      }
      return opts.responseStyle === "data" ? data : {
        data,
        ...result
      };
    }
    const textError = await response.text();
    let jsonError;
    try {
      jsonError = JSON.parse(textError);
    } catch {
    }
    const error = jsonError ?? textError;
    let finalError = error;
    for (const fn of interceptors.error.fns) {
      if (fn) {
        finalError = await fn(error, response, request2, opts);
      }
    }
    finalError = finalError || {};
    if (opts.throwOnError) {
      throw finalError;
    }
    return opts.responseStyle === "data" ? void 0 : {
      error: finalError,
      ...result
    };
  };
  const makeMethodFn = (method) => (options) => request({ ...options, method });
  const makeSseFn = (method) => async (options) => {
    const { opts, url } = await beforeRequest(options);
    return createSseClient({
      ...opts,
      body: opts.body,
      headers: opts.headers,
      method,
      onRequest: async (url2, init) => {
        let request2 = new Request(url2, init);
        for (const fn of interceptors.request.fns) {
          if (fn) {
            request2 = await fn(request2, opts);
          }
        }
        return request2;
      },
      serializedBody: getValidRequestBody(opts),
      url
    });
  };
  const _buildUrl = (options) => buildUrl({ ..._config, ...options });
  return {
    buildUrl: _buildUrl,
    connect: makeMethodFn("CONNECT"),
    delete: makeMethodFn("DELETE"),
    get: makeMethodFn("GET"),
    getConfig,
    head: makeMethodFn("HEAD"),
    interceptors,
    options: makeMethodFn("OPTIONS"),
    patch: makeMethodFn("PATCH"),
    post: makeMethodFn("POST"),
    put: makeMethodFn("PUT"),
    request,
    setConfig,
    sse: {
      connect: makeSseFn("CONNECT"),
      delete: makeSseFn("DELETE"),
      get: makeSseFn("GET"),
      head: makeSseFn("HEAD"),
      options: makeSseFn("OPTIONS"),
      patch: makeSseFn("PATCH"),
      post: makeSseFn("POST"),
      put: makeSseFn("PUT"),
      trace: makeSseFn("TRACE")
    },
    trace: makeMethodFn("TRACE")
  };
};

// src/generated/client.gen.ts
var client = createClient(createConfig());

// src/generated/sdk.gen.ts
var listGames = (options) => (options?.client ?? client).get({
  security: [{ name: "X-API-Key", type: "apiKey" }],
  url: "/v1/games",
  ...options
});
var createGame = (options) => (options?.client ?? client).post({
  security: [{ name: "X-API-Key", type: "apiKey" }],
  url: "/v1/games",
  ...options,
  headers: {
    "Content-Type": "application/json",
    ...options?.headers
  }
});
var deleteGame = (options) => (options.client ?? client).delete({
  security: [{ scheme: "bearer", type: "http" }, { name: "X-Sevens-Token", type: "apiKey" }],
  url: "/v1/games/{game_id}",
  ...options
});
var getGame = (options) => (options.client ?? client).get({
  security: [
    { scheme: "bearer", type: "http" },
    { name: "X-API-Key", type: "apiKey" },
    { name: "X-Sevens-Token", type: "apiKey" }
  ],
  url: "/v1/games/{game_id}",
  ...options
});
var getText = (options) => (options.client ?? client).get({
  security: [
    { scheme: "bearer", type: "http" },
    { name: "X-API-Key", type: "apiKey" },
    { name: "X-Sevens-Token", type: "apiKey" }
  ],
  url: "/v1/games/{game_id}/text",
  ...options
});
var deal = (options) => (options.client ?? client).post({
  security: [{ scheme: "bearer", type: "http" }, { name: "X-Sevens-Token", type: "apiKey" }],
  url: "/v1/games/{game_id}/deal",
  ...options,
  headers: {
    "Content-Type": "application/json",
    ...options.headers
  }
});
var rematch = (options) => (options.client ?? client).post({
  security: [{ scheme: "bearer", type: "http" }, { name: "X-Sevens-Token", type: "apiKey" }],
  url: "/v1/games/{game_id}/rematch",
  ...options,
  headers: {
    "Content-Type": "application/json",
    ...options.headers
  }
});
var getLegalMoves = (options) => (options.client ?? client).get({
  security: [{ scheme: "bearer", type: "http" }, { name: "X-Sevens-Token", type: "apiKey" }],
  url: "/v1/games/{game_id}/legal-moves",
  ...options
});
var playCard = (options) => (options.client ?? client).post({
  security: [{ scheme: "bearer", type: "http" }, { name: "X-Sevens-Token", type: "apiKey" }],
  url: "/v1/games/{game_id}/play",
  ...options,
  headers: {
    "Content-Type": "application/json",
    ...options.headers
  }
});
var passTurn = (options) => (options.client ?? client).post({
  security: [{ scheme: "bearer", type: "http" }, { name: "X-Sevens-Token", type: "apiKey" }],
  url: "/v1/games/{game_id}/pass",
  ...options,
  headers: {
    "Content-Type": "application/json",
    ...options.headers
  }
});
var makeMoves = (options) => (options.client ?? client).post({
  url: "/v1/moves",
  ...options,
  headers: {
    "Content-Type": "application/json",
    ...options.headers
  }
});
var listEvents = (options) => (options.client ?? client).get({
  security: [
    { scheme: "bearer", type: "http" },
    { name: "X-API-Key", type: "apiKey" },
    { name: "X-Sevens-Token", type: "apiKey" }
  ],
  url: "/v1/games/{game_id}/events",
  ...options
});
var streamEvents = (options) => (options.client ?? client).sse.get({
  security: [
    { scheme: "bearer", type: "http" },
    { name: "X-API-Key", type: "apiKey" },
    { name: "X-Sevens-Token", type: "apiKey" }
  ],
  url: "/v1/games/{game_id}/stream",
  ...options
});
var getRecord = (options) => (options.client ?? client).get({
  security: [
    { scheme: "bearer", type: "http" },
    { name: "X-API-Key", type: "apiKey" },
    { name: "X-Sevens-Token", type: "apiKey" }
  ],
  url: "/v1/games/{game_id}/record",
  ...options
});
var joinGame = (options) => (options.client ?? client).post({
  security: [{ scheme: "bearer", type: "http" }, { name: "X-Sevens-Token", type: "apiKey" }],
  url: "/v1/games/{game_id}/join",
  ...options,
  headers: {
    "Content-Type": "application/json",
    ...options.headers
  }
});
var updateSeat = (options) => (options.client ?? client).patch({
  security: [{ scheme: "bearer", type: "http" }, { name: "X-Sevens-Token", type: "apiKey" }],
  url: "/v1/games/{game_id}/seats/{seat}",
  ...options,
  headers: {
    "Content-Type": "application/json",
    ...options.headers
  }
});
var resign = (options) => (options.client ?? client).post({
  security: [{ scheme: "bearer", type: "http" }, { name: "X-Sevens-Token", type: "apiKey" }],
  url: "/v1/games/{game_id}/resign",
  ...options,
  headers: {
    "Content-Type": "application/json",
    ...options.headers
  }
});
var forkGame = (options) => (options.client ?? client).post({
  security: [
    { scheme: "bearer", type: "http" },
    { name: "X-API-Key", type: "apiKey" },
    { name: "X-Sevens-Token", type: "apiKey" }
  ],
  url: "/v1/games/{game_id}/fork",
  ...options,
  headers: {
    "Content-Type": "application/json",
    ...options.headers
  }
});
var getHint = (options) => (options.client ?? client).get({
  security: [{ scheme: "bearer", type: "http" }, { name: "X-Sevens-Token", type: "apiKey" }],
  url: "/v1/games/{game_id}/hint",
  ...options
});
var createGames = (options) => (options.client ?? client).post({
  security: [{ name: "X-API-Key", type: "apiKey" }],
  url: "/v1/bulk/games",
  ...options,
  headers: {
    "Content-Type": "application/json",
    ...options.headers
  }
});
var getRecords = (options) => (options.client ?? client).post({
  security: [{ name: "X-API-Key", type: "apiKey" }],
  url: "/v1/bulk/records",
  ...options,
  headers: {
    "Content-Type": "application/json",
    ...options.headers
  }
});
var getTokens = (options) => (options.client ?? client).get({
  security: [{ name: "X-API-Key", type: "apiKey" }],
  url: "/v1/games/{game_id}/tokens",
  ...options
});
var quickMatch = (options) => (options?.client ?? client).post({
  security: [{ name: "X-API-Key", type: "apiKey" }],
  url: "/v1/quick-match",
  ...options,
  headers: {
    "Content-Type": "application/json",
    ...options?.headers
  }
});
var listResults = (options) => (options?.client ?? client).get({
  security: [{ name: "X-API-Key", type: "apiKey" }],
  url: "/v1/results",
  ...options
});
var getResult = (options) => (options.client ?? client).get({
  security: [{ name: "X-API-Key", type: "apiKey" }],
  url: "/v1/results/{game_id}",
  ...options
});
var getStats = (options) => (options.client ?? client).get({
  security: [{ name: "X-API-Key", type: "apiKey" }],
  url: "/v1/stats",
  ...options
});
var getLeaderboard = (options) => (options.client ?? client).get({
  security: [{ name: "X-API-Key", type: "apiKey" }],
  url: "/v1/leaderboard",
  ...options
});
var eraseUser = (options) => (options.client ?? client).post({
  security: [{ name: "X-API-Key", type: "apiKey" }],
  url: "/v1/erasures",
  ...options,
  headers: {
    "Content-Type": "application/json",
    ...options.headers
  }
});

// src/time.ts
function now() {
  return performance.now() / 1e3;
}
function sleep(seconds, signal) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const timer = setTimeout(wake, 1e3 * Math.max(seconds, 0));
    signal?.addEventListener("abort", wake);
    function wake() {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      if (signal?.aborted) reject(signal.reason);
      else resolve();
    }
  });
}
var Watchdog = class {
  constructor(seconds, caller) {
    this.seconds = seconds;
    this.caller = caller;
    caller?.throwIfAborted();
    caller?.addEventListener("abort", this.stop);
    this.feed();
  }
  seconds;
  caller;
  #controller = new AbortController();
  signal = this.#controller.signal;
  #timer;
  /** Restart the timer, since data has arrived. */
  feed = () => {
    clearTimeout(this.#timer);
    if (this.seconds === Infinity) return;
    const delay = Math.min(1e3 * this.seconds, 2 ** 31 - 1);
    this.#timer = setTimeout(() => this.#controller.abort(new Error("it timed out")), delay);
  };
  /** End the request, if it is still open, and leave no timer behind. */
  stop = () => {
    clearTimeout(this.#timer);
    this.caller?.removeEventListener("abort", this.stop);
    this.#controller.abort();
  };
};

// src/retries.ts
var RETRIES = 5;
var RECONNECT_SECONDS = 180;
var FIRST_DELAY = 0.25;
var LONGEST_DELAY = 8;
var LONGEST_RETRY_AFTER = 60;
var PAUSE = 0.5;
var Backoff = class {
  constructor(retries, seconds) {
    this.retries = retries;
    this.seconds = seconds;
  }
  retries;
  seconds;
  failures = 0;
  #firstFailure;
  /** Whether this error is retryable, and a retry is left. */
  allows(error) {
    const elapsed = this.#firstFailure === void 0 ? 0 : now() - this.#firstFailure;
    return (error instanceof RateLimited || error instanceof Unavailable) && !isWaiterLimit(error) && (this.failures < this.retries || elapsed < this.seconds) && (error.retryAfter ?? 0) <= LONGEST_RETRY_AFTER;
  }
  /** Count a retry, and return the time to wait before it. If none is allowed, throw. */
  delayAfter(error) {
    if (!this.allows(error)) throw error;
    this.#firstFailure ??= now();
    const delay = Math.min(FIRST_DELAY * 2 ** this.failures++, LONGEST_DELAY);
    return (error.retryAfter ?? 0) + delay * (1 + Math.random()) / 2;
  }
  /** The same for a stream or a socket. One that worked, or found no room, uses no retry. */
  delayToResume(error) {
    if (!error) return PAUSE * (1 + Math.random()) / 2;
    return isWaiterLimit(error) ? error.retryAfter ?? 2 * PAUSE : this.delayAfter(error);
  }
};
function isWaiterLimit(error) {
  return hasCode(error, "too_many_waiters");
}

// src/sender.ts
var HEARTBEAT_SECONDS = 10;
var Sender = class _Sender {
  /** The server's address, with no password and no slash at its end. */
  url;
  origin;
  timeout;
  #address;
  #settings;
  #login;
  #client;
  constructor(address, settings) {
    this.origin = address.origin;
    this.url = address.origin + address.pathname.replace(/\/+$/, "");
    this.timeout = settings.timeout;
    this.#address = address;
    this.#settings = settings;
    this.#login = basicAuthorization(address);
    const headers = this.#login ? { Authorization: this.#login } : {};
    this.#client = createClient({ baseUrl: this.url, headers });
  }
  /** This sender for a long call, whose requests outlast a restart of the server. */
  patient(atMost = Infinity) {
    const retrySeconds = Math.min(this.#settings.reconnectSeconds, atMost);
    return new _Sender(this.#address, { ...this.#settings, retrySeconds });
  }
  /** The retries of one request. */
  backoff() {
    return new Backoff(this.#settings.retries, this.#settings.retrySeconds ?? 0);
  }
  /** The response's body. A retry reuses the idempotency key, so a write applies once. */
  async send(operation, sending = {}) {
    const backoff = this.backoff();
    while (true) {
      try {
        return await this.sendOnce(operation, sending);
      } catch (error) {
        await sleep(backoff.delayAfter(error), sending.signal);
      }
      sending = { ...sending, wait: 0 };
    }
  }
  /** The response's body, with no retry. */
  async sendOnce(operation, sending) {
    const { wait = 0, signal, givesText } = sending;
    const watchdog = new Watchdog(this.timeout + Math.max(wait, 0), signal);
    try {
      const config = this.#config(sending, watchdog, givesText ? "text/plain" : "application/json");
      return (await operation(config, wait || void 0)).data;
    } catch (failure) {
      signal?.throwIfAborted();
      throw fromFailure(failure, this.origin);
    } finally {
      watchdog.stop();
    }
  }
  /** A game's events to its end, over as many connections as that takes. */
  async *follow(gameId, after, { auth, signal }) {
    let backoff = this.backoff();
    while (true) {
      const watchdog = new Watchdog(this.timeout + HEARTBEAT_SECONDS, signal);
      let failure, status;
      try {
        const { stream } = await streamEvents({
          ...this.#config(
            { auth },
            watchdog,
            "text/event-stream",
            (answered) => status = answered
          ),
          path: { game_id: gameId },
          query: { after },
          sseMaxRetryAttempts: 1,
          onSseError: (error2) => failure = error2,
          onSseEvent: watchdog.feed
        });
        for await (const event of stream) {
          signal?.throwIfAborted();
          after = event.seq;
          yield event;
          if (event.type === "game_ended") return;
        }
      } finally {
        watchdog.stop();
      }
      signal?.throwIfAborted();
      if (status === 204) return;
      if (status === 200) backoff = this.backoff();
      const error = failure ? fromFailure(failure, this.origin) : void 0;
      await sleep(backoff.delayToResume(error), signal);
    }
  }
  /** Begin a WebSocket's handshake. */
  openSocket(path) {
    const Socket = this.#settings.WebSocket ?? globalThis.WebSocket;
    if (!Socket) {
      throw new TypeError("There is no WebSocket here. Pass one: new Sevens(url, { WebSocket }).");
    }
    const url = new URL(this.url.replace("http", "ws") + path);
    [url.username, url.password] = [this.#address.username, this.#address.password];
    return new Socket(url.href);
  }
  /** How the server refuses a plain request for a socket, unless it cannot answer at all. */
  async probe(url, signal) {
    const answer = this.sendOnce((via) => via.client.get({ ...via, url }), { signal });
    return answer.then(
      () => void 0,
      (error) => error instanceof Unavailable || error instanceof RateLimited ? void 0 : error
    );
  }
  #config({ auth, needsApiKey }, { signal }, mediaType, onSuccess) {
    const mayHavePassword = this.#login || globalThis.location?.origin === this.origin;
    const tokenHeader = mayHavePassword ? "X-Sevens-Token" : "Authorization";
    const secrets = {
      [tokenHeader]: auth,
      "X-API-Key": auth && !needsApiKey ? null : this.#settings.apiKey
    };
    const checkedFetch = async (request) => {
      const response = await (this.#settings.fetch ?? fetch)(request, {
        signal,
        redirect: "manual"
      });
      const asExpected = response.ok && response.headers.get("Content-Type")?.startsWith(mediaType);
      if (!asExpected && response.status !== 204) throw await fromResponse(response, this.origin);
      onSuccess?.(response.status);
      return response;
    };
    return {
      client: this.#client,
      auth: ({ name = "Authorization" }) => secrets[name] ?? void 0,
      fetch: checkedFetch,
      throwOnError: true
    };
  }
};
function keyHeader({ idempotencyKey }) {
  return { "Idempotency-Key": keyOrNew(idempotencyKey) };
}
function basicAuthorization({ username, password }) {
  if (!username && !password) return void 0;
  const toByte = (_, hex) => String.fromCharCode(parseInt(hex, 16));
  return `Basic ${btoa(`${username}:${password}`.replace(/%([\da-f]{2})/gi, toByte))}`;
}

// src/socket.ts
var FATAL_CODES = ["invalid_token", "token_required", "game_not_found"];
var LONGEST_SILENCE = 60;
var GameSocket = class {
  /** With `after`, the events between the view last iterated and the one before it. */
  events = [];
  #game;
  #sender;
  #path;
  #requests = /* @__PURE__ */ new Set();
  #waiters = /* @__PURE__ */ new Set();
  /** Aborted by `close`, by the caller's signal, or by an error that ends the socket. */
  #ended = new AbortController();
  #closed = new Error("The socket is closed. Call connect() again.");
  #link;
  #backoff;
  #view;
  #isViewNew = false;
  #newEvents = [];
  #after;
  #rolledBackFrom;
  /** @internal */
  constructor(game, sender, after) {
    this.#game = game;
    this.#sender = sender;
    this.#path = `/v1/games/${encodeURIComponent(game.id)}/socket`;
    this.#backoff = sender.backoff();
    this.#after = after;
  }
  /** @internal */
  async open(signal) {
    signal?.throwIfAborted();
    const abort = () => this.#end(signal?.reason);
    signal?.addEventListener("abort", abort);
    this.#stayConnected().catch((failure) => this.#end(failure)).finally(() => signal?.removeEventListener("abort", abort));
    await this.#waitFor(() => this.#view);
    return this;
  }
  /** Close the socket, which also ends its iteration. */
  close() {
    this.#end(this.#closed);
  }
  /** The view now and after each change, to the game's end. A slow reader gets the latest. */
  async *[Symbol.asyncIterator]() {
    const isClosed = () => this.#ended.signal.reason === this.#closed;
    while (true) {
      await this.#waitFor(() => isClosed() || this.#hasNewView());
      if (isClosed()) return;
      if (!this.#hasNewView()) continue;
      const view = this.#view;
      [this.events, this.#newEvents, this.#isViewNew] = [this.#newEvents, [], false];
      yield await this.#giveToCaller(view);
      if (view.status === "finished") return;
    }
  }
  /** Deal the next hand, as the handle's `deal` does. */
  deal(hands, options = {}) {
    const { openSeats: open_seats, expectedVersion: expected_version } = options;
    return this.#ask({ type: "deal", hands, open_seats, expected_version }, options);
  }
  /** Play a card. */
  play(card, options = {}) {
    return this.#ask({ type: "play", card, ...this.#game.guards(options) }, options);
  }
  /** Pass. */
  pass(options = {}) {
    return this.#ask({ type: "pass", ...this.#game.guards(options) }, options);
  }
  /** Make a move as a bot gives it: a card, or `"pass"`. */
  async move(move, options = {}) {
    return isPass(move) ? this.pass(options) : this.play(move, options);
  }
  // Requests
  async #ask(fields, { idempotencyKey, signal }) {
    const id = keyOrNew(idempotencyKey);
    const text = JSON.stringify({ ...fields, id });
    const backoff = this.#sender.backoff();
    while (true) {
      try {
        return await this.#giveToCaller(await this.#askOnce({ id, text }, signal));
      } catch (error) {
        this.#ended.signal.throwIfAborted();
        await this.#waitFor(() => false, backoff.delayAfter(error), signal);
      }
    }
  }
  async #askOnce(request, signal) {
    this.#ended.signal.throwIfAborted();
    signal?.throwIfAborted();
    this.#requests.add(request);
    try {
      this.#link?.socket.send(request.text);
      await this.#waitFor(() => request.answer, this.#sender.timeout, signal);
    } finally {
      this.#requests.delete(request);
    }
    if (request.answer?.type === "game") return request.answer.game;
    if (request.answer) throw fromProblem(request.answer.error);
    this.#link?.disconnect();
    throw fromFailure(new Error("it timed out"), this.#sender.origin);
  }
  // The reader
  async #stayConnected() {
    let wasRefused = false;
    while (true) {
      let error = await this.#readConnection();
      if (!this.#view && error?.code === "connection_failed") {
        const refusal = await this.#sender.probe(this.#path, this.#ended.signal);
        if (refusal && wasRefused) throw refusal;
        wasRefused = refusal !== void 0;
        if (wasRefused) error = void 0;
      }
      await sleep(this.#backoff.delayToResume(error), this.#ended.signal);
    }
  }
  /** Read one connection to its end. There is no error if it worked, and was then lost. */
  #readConnection() {
    const versionBefore = this.#game.version;
    const socket = this.#sender.openSocket(this.#path);
    const watchdog = new Watchdog(this.#sender.timeout, this.#ended.signal);
    let refusal;
    let isWorking = false;
    return new Promise((resolve) => {
      const end = (reason) => {
        socket.onopen = socket.onmessage = socket.onclose = null;
        socket.onerror = () => {
        };
        watchdog.signal.onabort = null;
        watchdog.stop();
        socket.close();
        this.#link = void 0;
        const lost = fromFailure(new Error(reason), this.#sender.origin);
        resolve(refusal ?? (isWorking ? void 0 : lost));
      };
      const disconnect = () => end("it timed out");
      watchdog.signal.onabort = disconnect;
      socket.onclose = () => end("the connection was lost");
      socket.onerror = (event) => end(event.message || "the connection failed");
      socket.onopen = () => {
        socket.send(JSON.stringify({ type: "hello", token: this.#game.token, after: this.#after }));
        for (const { text } of this.#requests) socket.send(text);
        this.#link = { socket, disconnect };
      };
      socket.onmessage = ({ data }) => {
        const message = parse(data);
        if (message?.type === "game") {
          if (!isWorking) {
            if (message.game.version < versionBefore) this.#rolledBackFrom = versionBefore;
            [isWorking, this.#backoff] = [true, this.#sender.backoff()];
          }
          watchdog.seconds = LONGEST_SILENCE;
          watchdog.feed();
          this.#storeView(message);
        } else if (message?.type === "error") {
          const isLast = message.id === null || FATAL_CODES.includes(message.error.code);
          if (isLast) refusal = fromProblem(message.error);
        }
        for (const request of this.#requests) {
          if (request.id === message?.id) request.answer ??= message;
        }
        this.#notify();
      };
    });
  }
  #storeView({ game: view, events }) {
    this.#isViewNew ||= !!events?.length || JSON.stringify(view) !== JSON.stringify(this.#view);
    this.#view = view;
    if (this.#after === void 0) return;
    if (view.version < this.#after) {
      this.#newEvents = this.#newEvents.filter(({ seq }) => seq <= view.version);
    }
    this.#newEvents.push(...events ?? []);
    this.#after = events?.at(-1)?.seq ?? Math.min(this.#after, view.version);
  }
  // Both
  /** A long history comes in pages, and its view waits for the last. */
  #hasNewView() {
    return this.#isViewNew && (this.#after ?? Infinity) >= this.#view.version;
  }
  /** The handle's version follows what the caller has seen, and not what has arrived. */
  #giveToCaller(view) {
    const knownBefore = this.#rolledBackFrom;
    this.#rolledBackFrom = void 0;
    return this.#game.noteView(view, knownBefore);
  }
  /** Wait for a condition, or until the time is up. Throws if the socket ends first. */
  async #waitFor(condition, seconds, signal) {
    const watchdog = new Watchdog(seconds ?? Infinity, signal);
    watchdog.signal.onabort = () => this.#notify();
    try {
      while (!condition()) {
        this.#ended.signal.throwIfAborted();
        signal?.throwIfAborted();
        if (watchdog.signal.aborted) return;
        await new Promise((wake) => this.#waiters.add(wake));
      }
    } finally {
      watchdog.stop();
    }
  }
  #notify() {
    for (const wake of this.#waiters) wake();
    this.#waiters.clear();
  }
  #end(reason) {
    this.#ended.abort(reason);
    this.#notify();
  }
};
function parse(data) {
  try {
    return JSON.parse(String(data));
  } catch {
    return void 0;
  }
}

// src/state.ts
var SharedState = class {
  constructor(seatTokens = []) {
    this.seatTokens = seatTokens;
  }
  seatTokens;
  /** The latest seen. There is none before the first answer. */
  version;
  /** Whether the game was last seen before its first deal, when seats can still be dropped. */
  mayDrop = false;
  dropped = [];
  hasSeatHandles = false;
  /** Take the dropped seats out. That happens once in a game, so a repeat is ignored. */
  closeUp(dropped) {
    if (!this.dropped.length) {
      this.seatTokens = this.seatTokens.filter((_, seat) => !dropped.includes(seat));
    }
    [this.dropped, this.mayDrop] = [dropped, false];
  }
  /**
   * Answers can overtake each other, so a lower version is ignored, with one exception. If it is
   * below what was known before its request was sent, the store has lost writes.
   */
  noteVersion(version, knownBefore = 0) {
    if (version > (this.version ?? -1) || version < knownBefore) this.version = version;
  }
};
var HandleState = class _HandleState {
  constructor(token, shared = new SharedState()) {
    this.token = token;
    this.shared = shared;
    this.wasGivenTokens = shared.seatTokens.length > 0;
  }
  token;
  shared;
  #seat = null;
  /** How many seats there were when `#seat` was this handle's number. */
  #players = 0;
  lastView = null;
  /** False for a handle that `seat` made. */
  isRoot = true;
  /** Set where this is a seat's handle that lacks the seat's own token. */
  hostToken = null;
  wasGivenTokens;
  /** The handle's seat, less any that are known to have been dropped before it since. */
  get you() {
    const seat = this.#seat;
    if (seat === null || this.#players <= this.shared.seatTokens.length) return seat;
    return seat - this.shared.dropped.filter((dropped) => dropped < seat).length;
  }
  /** Keep the handle's own view, unless it has a later one. */
  noteView(view, knownBefore) {
    const { shared, lastView } = this;
    shared.noteVersion(view.version, knownBefore);
    const isLatest = view.version === shared.version;
    if (isLatest) shared.mayDrop = view.status === "waiting";
    if (!lastView || isLatest || view.version >= lastView.version) {
      [this.#seat, this.#players, this.lastView] = [view.you, view.seats.length, view];
    }
    if (!shared.seatTokens.length) shared.seatTokens = view.seats.map(() => null);
  }
  /** The state of a handle that the host makes for a seat. */
  forSeat(seat) {
    const token = this.isRoot && this.shared.seatTokens[seat] || null;
    if (!token && !this.#canActFor(seat)) {
      throw new RangeError(`This handle has no token for seat ${seat}.`);
    }
    const state = new _HandleState(token, this.shared);
    this.shared.hasSeatHandles = true;
    [state.#seat, state.#players] = [seat, this.shared.seatTokens.length];
    state.isRoot = false;
    state.hostToken = token ? null : this.token;
    return state;
  }
  /** The token, for a request that the host cannot make in a seat's place. */
  ownToken() {
    if (!this.hostToken) return this.token;
    throw new RangeError(`This needs seat ${this.you}'s own token. Use the host's handle.`);
  }
  #canActFor(seat) {
    if (!this.token || this.you !== null || this.wasGivenTokens) return false;
    const seats = this.lastView?.seats;
    return !seats || seats.some((each) => each.seat === seat && !each.bot && !each.open && !each.reserved);
  }
};

// src/game.ts
var LONGEST_WAIT = 20;
var PRESENCE_SECONDS = 2;
var Game = class _Game {
  id;
  #sender;
  #path;
  // Private, so that logging a handle shows no token.
  #state;
  constructor(sender, id, state) {
    this.id = id;
    this.#sender = sender;
    this.#path = { game_id: id };
    this.#state = state;
  }
  /** @internal */
  static from(sender, viewOrId, token, seatTokens) {
    const state = new HandleState(token, new SharedState(seatTokens));
    if (typeof viewOrId === "string") return new _Game(sender, viewOrId, state);
    state.noteView(viewOrId);
    return new _Game(sender, viewOrId.id, state);
  }
  get token() {
    return this.#state.token;
  }
  /** This handle's seat. Null for the host, for a spectator, and until it is known. */
  get you() {
    return this.#state.you;
  }
  /** The latest view that this handle was given as its own, if any. */
  get lastView() {
    return this.#state.lastView;
  }
  /** The tokens that the host was given. Null for a bot, and for someone else's seat. */
  get seatTokens() {
    const { isRoot, shared } = this.#state;
    return isRoot ? shared.seatTokens : shared.seatTokens.map(() => null);
  }
  /** The latest version seen, here or by a handle that `seat` made, or 0. Moves send it. */
  get version() {
    return this.#state.shared.version ?? 0;
  }
  /**
   * The handle for one of the host's seats, which sees that seat's cards alone.
   *
   * A host's handle that was made from its token has no seat's token. Its seats' handles then have
   * none either, and read and move through the host's.
   */
  seat(seat) {
    return new _Game(this.#sender, this.id, this.#state.forSeat(seat));
  }
  // Reading
  /** The game as it is now. The host may ask for one seat's view. */
  async view({ asSeat, signal } = {}) {
    if (asSeat === void 0) return this.#fetchView({}, signal);
    const view = await this.#send(this.#getGame({ as_seat: asSeat }), signal);
    await this.#followSeats(view, signal);
    return this.#noteVersion(view);
  }
  /** This caller's view as a few lines, for a chat message or a language model's prompt. */
  async text({ signal } = {}) {
    const sending = { auth: this.ownToken(), signal, givesText: true };
    return this.#sender.send((via) => getText({ ...via, path: this.#path }), sending);
  }
  /** What this caller may do now, as `cards` and `can_pass`. */
  async legalMoves({ signal } = {}) {
    if (this.#state.hostToken) {
      const { legal_moves, turn, version } = await this.view({ signal });
      return { ...legal_moves, turn, version };
    }
    const path = this.#path;
    return this.#noteVersion(
      await this.#send((via) => getLegalMoves({ ...via, path }), signal)
    );
  }
  /**
   * The game once this caller can move or deal, or it is finished. With `after`, the game once
   * its version is past that, or has gone back because the store lost writes. When `timeout`
   * seconds have gone by, the game as it is.
   */
  async wait(options = {}) {
    const { after, timeout = Infinity, signal } = options;
    const deadline = now() + timeout;
    while (true) {
      const wait = Number(Math.min(Math.max(deadline - now(), 0), LONGEST_WAIT).toFixed(3));
      const knownBefore = this.version;
      let notBefore = now() + PAUSE;
      try {
        const view = await this.#patient(deadline - now()).#fetchView({ wait, after }, signal);
        const arrived = after === void 0 ? this.#isReady(view) : view.version > after || view.version < knownBefore;
        if (arrived || now() >= deadline) return view;
      } catch (error) {
        if (!isWaiterLimit(error)) throw error;
        notBefore = now() + (error.retryAfter ?? PAUSE);
      }
      await sleep(Math.min(notBefore, deadline) - now(), signal);
    }
  }
  /** The events so far, past `after`. */
  async *events(options = {}) {
    for await (const event of this.#eventsAfter(options.after ?? 0, options.signal)) {
      yield this.#noteEvent(event);
    }
  }
  /** The events past `after` as they happen, to the game's end, with no gap or repeat. */
  async *stream(options = {}) {
    const sending = { auth: this.token, signal: options.signal };
    const events = this.#sender.patient().follow(this.id, options.after ?? 0, sending);
    for await (const event of events) yield this.#noteEvent(event);
  }
  /** A socket on the game, open until its `close` or the signal. With `after`, it brings events. */
  async connect({ after, signal } = {}) {
    this.ownToken();
    return new GameSocket(this, this.#sender.patient(), after).open(signal);
  }
  /** The finished hands, as `sevens replay` reads them. */
  record({ signal } = {}) {
    return this.#send((via) => getRecord({ ...via, path: this.#path }), signal);
  }
  // Playing
  /** Deal the next hand. The host may stack it, with one list of cards a seat. */
  async deal(hands, options = {}) {
    const body = {
      hands,
      open_seats: options.openSeats,
      expected_version: options.expectedVersion
    };
    const request = { path: this.#path, headers: keyHeader(options), body };
    return this.#write((via) => deal({ ...via, ...request }), options);
  }
  /** Play a card. */
  async play(card, options = {}) {
    const { body, ...request } = await this.#moveRequest(options);
    return this.#moveAndWait(
      (via, wait) => playCard({ ...via, ...request, query: { wait }, body: { ...body, card } }),
      options
    );
  }
  /** Pass. */
  async pass(options = {}) {
    const request = await this.#moveRequest(options);
    return this.#moveAndWait(
      (via, wait) => passTurn({ ...via, ...request, query: { wait } }),
      options
    );
  }
  /** Make a move as a bot gives it: a card, or `"pass"`. */
  async move(move, options = {}) {
    return isPass(move) ? this.pass(options) : this.play(move, options);
  }
  /** Resign this seat, or as the host, `seat`. If play goes on, a bot plays it. */
  async resign(options = {}) {
    await this.#checkSeat(options.signal);
    const body = { seat: this.guards(options).seat, expected_version: options.expectedVersion };
    const request = { path: this.#path, headers: keyHeader(options), body };
    return this.#write((via) => resign({ ...via, ...request }), options);
  }
  /** Keep this seat connected while `work` runs, in a game with `absence_seconds`. */
  async stayConnected(work) {
    const view = this.lastView ?? await this.view();
    if (!this.token || this.you === null || !view.absence_seconds) return work();
    const operation = (via) => getLegalMoves({ ...via, path: this.#path });
    const ask = () => this.#sender.sendOnce(operation, { auth: this.token }).catch(() => {
    });
    const timer = setInterval(ask, 1e3 * PRESENCE_SECONDS);
    try {
      return await work();
    } finally {
      clearInterval(timer);
    }
  }
  /**
   * Let a bot play this seat to the end of the game, and return the last view.
   *
   * It waits for the other players, and deals when a deal is due. On the host's handle it plays
   * every seat that has no built-in bot, and sees one seat's view at a time. A seat that has
   * resigned only waits for the end.
   */
  async run(bot, { signal } = {}) {
    if (!this.#canPlay()) {
      throw new Unauthorized("token_required", "A spectator cannot play. Join, or use a token.");
    }
    const game = this.#patient();
    let view = await game.view({ signal });
    while (view.status !== "finished") {
      try {
        view = await game.#advance(view, bot, signal);
      } catch (error) {
        const isForbidden = hasCode(error, "forbidden");
        if (!isForbidden && !hasCode(error, "stale_version", "seats_open")) throw error;
        view = await game.view({ signal });
        if (isForbidden && !hasResigned(view)) throw error;
      }
    }
    return view;
  }
  // Positions
  /** The `move` that a built-in bot would make at this `version`, for the seat on turn. */
  async hint({ bot, signal } = {}) {
    this.ownToken();
    const request = { path: this.#path, query: { bot } };
    return this.#noteVersion(
      await this.#send((via) => getHint({ ...via, ...request }), signal)
    );
  }
  /** A new game as this one was at a version, or is now, as its host. For the host. */
  async fork(options = {}) {
    const { signal, idempotencyKey, ...body } = options;
    const request = { path: this.#path, headers: keyHeader({ idempotencyKey }), body };
    const { game, host_token, seat_tokens } = await this.#sender.send(
      (via) => forkGame({ ...via, ...request }),
      { auth: this.ownToken(), needsApiKey: true, signal }
    );
    return _Game.from(this.#sender, game, host_token, seat_tokens);
  }
  // Seats, rematch and deletion
  /**
   * Seat a person in an open seat, the one named or the first, and return their handle. Repeating
   * the key gives the seat's token again. On the host's handle, only the host can. The host may
   * give a `user_id`, and one that is already seated gets its seat again.
   */
  async join(options = {}) {
    const { signal, idempotencyKey, ...body } = options;
    const request = { path: this.#path, headers: keyHeader({ idempotencyKey }), body };
    const { game, seat, token } = await this.#send(
      (via) => joinGame({ ...via, ...request }),
      signal
    );
    await this.#followSeats(game, signal);
    const { isRoot, wasGivenTokens, shared } = this.#state;
    if (isRoot && wasGivenTokens) shared.seatTokens[seat] = token;
    return _Game.from(this.#sender, this.#noteVersion(game), token);
  }
  /** Rename a seat, mark it away, or hand it over. A seat that leaves then watches. */
  async updateSeat(seat, change, options = {}) {
    this.ownToken();
    const request = { path: { ...this.#path, seat }, headers: keyHeader(options), body: change };
    const seating = await this.#send(
      (via) => updateSeat({ ...via, ...request }),
      options.signal
    );
    const view = await this.noteView(seating.game);
    if (view.metadata === null) this.#state.token = seating.token;
    else this.#state.shared.seatTokens[seating.seat] = seating.token;
    return view;
  }
  /**
   * This caller's handle on the one game that follows a finished one. If a seat calls first, each
   * other person's seat is reserved until that seat calls too.
   */
  async rematch({ signal } = {}) {
    this.ownToken();
    const operation = (via) => rematch({ ...via, path: this.#path });
    const called = await this.#send(operation, signal);
    const game = _Game.from(this.#sender, called.game, called.token);
    game.#state.wasGivenTokens = this.#state.wasGivenTokens;
    const { seatTokens } = game.#state.shared;
    for (const [seat, auth] of this.seatTokens.entries()) {
      if (!auth || called.game.seats[seat]?.reserved) continue;
      try {
        seatTokens[seat] = (await this.#sender.send(operation, { auth, signal })).token;
      } catch (error) {
        if (!hasCode(error, "invalid_token", "seat_taken")) throw error;
      }
    }
    return game;
  }
  /** Open the seat that a rematch has reserved for this one, and return that game. */
  async declineRematch({ signal } = {}) {
    this.ownToken();
    const request = { path: this.#path, body: { decline: true } };
    return (await this.#send((via) => rematch({ ...via, ...request }), signal)).game;
  }
  /** Delete the game, as its host. One that is already gone is no error. */
  async delete({ signal } = {}) {
    try {
      await this.#send((via) => deleteGame({ ...via, path: this.#path }), signal);
    } catch (error) {
      if (!hasCode(error, "game_not_found")) throw error;
    }
  }
  /** @internal */
  async noteView(view, knownBefore) {
    await this.#followSeats(view);
    this.#state.noteView(view, knownBefore);
    return view;
  }
  /** @internal */
  ownToken() {
    return this.#state.ownToken();
  }
  /**
   * @internal The fields of a move that refuse it unless the game is as the caller thinks. A repeat
   * must have the same fields, so a caller's own key goes with no version of ours.
   */
  guards({ seat, expectedVersion, idempotencyKey }) {
    const { hostToken, you, shared } = this.#state;
    const lastSeen = idempotencyKey === void 0 ? shared.version : void 0;
    return { seat: hostToken ? you : seat, expected_version: expectedVersion ?? lastSeen };
  }
  async #advance(view, bot, signal) {
    const expectedVersion = view.version;
    if (!this.#isReady(view)) return this.wait({ signal });
    if (view.turn === null) return this.deal(void 0, { expectedVersion, signal });
    if (this.you === null) {
      view = await this.view({ asSeat: view.turn, signal });
      if (view.version !== expectedVersion) return this.view({ signal });
    }
    const move = await this.stayConnected(() => bot(view));
    return this.move(move, { wait: LONGEST_WAIT, expectedVersion, signal });
  }
  /** Whether this caller has nothing to wait for. */
  #isReady(view) {
    const { status, legal_moves } = view;
    if (status === "playing") return legal_moves.can_pass || legal_moves.cards.length > 0;
    const mayDeal = this.#canPlay() && !hasResigned(view);
    return status === "finished" || mayDeal && !awaitsAPlayer(view);
  }
  #canPlay() {
    return Boolean(this.token ?? this.#state.hostToken);
  }
  /** This same handle, with requests that outlast a restart of the server. */
  #patient(atMost) {
    return new _Game(this.#sender.patient(atMost), this.id, this.#state);
  }
  async #moveRequest(options) {
    await this.#checkSeat(options.signal);
    return { path: this.#path, headers: keyHeader(options), body: this.guards(options) };
  }
  /** Make a move, and wait to act again. A long wait takes further requests. */
  async #moveAndWait(move, { wait = 0, signal }) {
    const deadline = now() + wait;
    const view = await this.#write(move, { wait: Math.min(wait, LONGEST_WAIT), signal });
    if (this.#isReady(view) || now() >= deadline) return view;
    return this.wait({ timeout: deadline - now(), signal });
  }
  /** Send a write whose answer is this handle's view. */
  async #write(operation, { wait, signal }) {
    const [knownBefore, auth] = [this.version, this.#state.hostToken];
    if (!auth) return this.noteView(await this.#send(operation, signal, wait), knownBefore);
    await this.#sender.send(operation, { auth, signal });
    return this.#fetchView({ wait }, signal);
  }
  async #fetchView(query, signal) {
    const knownBefore = this.version;
    const { hostToken, token } = this.#state;
    const sending = { auth: hostToken ?? token, signal, wait: query.wait };
    await this.#checkSeat(signal);
    while (true) {
      const operation = this.#getGame(hostToken ? { ...query, as_seat: this.you } : query);
      const view = await this.#sender.send(operation, sending);
      await this.#followSeats(view, signal);
      if (!hostToken || view.you === this.you) return this.noteView(view, knownBefore);
    }
  }
  /** A handle that acts through the host's token names its seat by a number, which can change. */
  async #checkSeat(signal) {
    if (!this.#state.hostToken || !this.#state.shared.mayDrop) return;
    await this.#followSeats(await this.#send(this.#getGame({}), signal), signal);
  }
  /** If seats have been dropped, renumber the tokens. Only the events say which went. */
  async #followSeats({ seats }, signal) {
    const { shared } = this.#state;
    if (seats.length >= shared.seatTokens.length) return;
    if (!shared.seatTokens.some(Boolean) && !shared.hasSeatHandles) {
      shared.seatTokens = seats.map(() => null);
      return;
    }
    for await (const { dropped } of this.#eventsAfter(0, signal)) {
      if (dropped) return shared.closeUp(dropped);
    }
  }
  async *#eventsAfter(after, signal) {
    const request = { path: this.#path, query: { after } };
    while (true) {
      const page = await this.#send((via) => listEvents({ ...via, ...request }), signal);
      yield* page.events;
      if (!page.has_more) return;
      request.query.after = page.next_after;
    }
  }
  #noteEvent(event) {
    const { shared } = this.#state;
    shared.noteVersion(event.seq);
    if (shared.mayDrop && event.dropped) shared.closeUp(event.dropped);
    return event;
  }
  #getGame(query) {
    return (via, wait) => getGame({ ...via, path: this.#path, query: { ...query, wait } });
  }
  #noteVersion(answer) {
    this.#state.shared.noteVersion(answer.version);
    return answer;
  }
  #send(operation, signal, wait) {
    return this.#sender.send(operation, { auth: this.token, signal, wait });
  }
};
function awaitsAPlayer({ status, ranked, seats }) {
  const needsEveryone = status === "waiting" && ranked;
  return seats.some(
    (seat) => seat.open || seat.reserved || needsEveryone && seat.connected === false
  );
}
function hasResigned({ you, seats }) {
  return you !== null && Boolean(seats[you]?.resigned);
}

// src/bulk.ts
var MOST_ENTRIES = 500;
var MOST_BYTES = 250 * 1024;
async function sendBulk(sender, entries, operationFor, { isKeyed, ...sending }) {
  const results = [];
  for (const group of groups(entries)) {
    const backoff = sender.backoff();
    let pending = group;
    while (pending.length) {
      const sent = isKeyed ? group : pending;
      const chosen = sent.map((place) => entries[place]);
      const wasRetried = backoff.failures > 0;
      let answers;
      try {
        const answer = await sender.sendOnce(operationFor(chosen, group[0]), sending);
        answers = answer.results.map((fields) => {
          return { fields, error: fields.error && fromProblem(fields.error), wasRetried };
        });
      } catch (error) {
        if (!(error instanceof SevensError)) throw error;
        if (!results.length) {
          await sleep(backoff.delayAfter(error), sending.signal);
          continue;
        }
        answers = sent.map(() => ({ error, wasRetried }));
      }
      for (const place of pending) results[place] = answers[sent.indexOf(place)];
      pending = pending.filter((place) => backoff.allows(results[place].error));
      if (pending.length)
        await sleep(backoff.delayAfter(results[pending[0]].error), sending.signal);
    }
  }
  return results;
}
function* groups(entries) {
  let [group, size] = [[], 0];
  for (const [place, entry] of entries.entries()) {
    const length = new TextEncoder().encode(JSON.stringify(entry)).length;
    if (group.length && (group.length === MOST_ENTRIES || size + length > MOST_BYTES)) {
      yield group;
      [group, size] = [[], 0];
    }
    group.push(place);
    size += length;
  }
  if (group.length) yield group;
}

// src/sevens.ts
var LOCAL_URL = "http://127.0.0.1:8000";
var Sevens = class {
  url;
  #sender;
  constructor(url, options = {}) {
    const env = globalThis.process?.env;
    const { apiKey = env?.SEVENS_API_KEY, timeout = 10, retries = RETRIES, ...rest } = options;
    const reconnectSeconds = rest.reconnectSeconds ?? (retries < RETRIES ? 0 : RECONNECT_SECONDS);
    const address = serverUrl(url || env?.SEVENS_URL || LOCAL_URL);
    const settings = { ...rest, timeout, retries, reconnectSeconds };
    this.#sender = new Sender(address, {
      ...settings,
      apiKey: secret("API key", apiKey || null)
    });
    this.url = this.#sender.url;
  }
  /** A new game, as its host. The options are the API's. */
  async createGame(options = {}, writing = {}) {
    const request = { headers: keyHeader(writing), body: options };
    const { game, host_token, seat_tokens } = await this.#sender.send(
      (via) => createGame({ ...via, ...request }),
      { signal: writing.signal }
    );
    return Game.from(this.#sender, game, host_token, seat_tokens);
  }
  /** Many new games, in order, up to 500 to a request. A refused game throws nothing. */
  async createGames(games, writing = {}) {
    const key = keyOrNew(writing.idempotencyKey);
    const results = await sendBulk(
      this.#sender,
      [...games],
      (entries, start) => (via) => {
        const headers = keyHeader({ idempotencyKey: keyForPart(key, start) });
        return createGames({ ...via, headers, body: { games: entries } });
      },
      { signal: writing.signal, isKeyed: true }
    );
    return results.map(({ fields, error }) => {
      if (error) return { game: null, error };
      const { game, host_token, seat_tokens } = fields;
      return { game: Game.from(this.#sender, game, host_token, seat_tokens), error: null };
    });
  }
  /** Many games' records, in order, as a spectator sees them. A missing one throws nothing. */
  async getRecords(gameIds, { signal } = {}) {
    const results = await sendBulk(
      this.#sender,
      [...gameIds],
      (entries) => (via) => getRecords({ ...via, body: { game_ids: entries } }),
      { signal, isKeyed: false }
    );
    return results.map(({ fields, error }) => ({ record: fields?.record ?? null, error }));
  }
  /** The same as `game`, with no request. It knows nothing of the game until its first. */
  handle(gameId, token) {
    return Game.from(this.#sender, gameId, secret("token", token));
  }
  /** A game that exists, as the holder of this token, or with none as a spectator. */
  async game(gameId, token, { signal } = {}) {
    const game = this.handle(gameId, token);
    await game.view({ signal });
    return game;
  }
  /** Take an open seat: the one named, or the first. */
  join(gameId, options = {}) {
    return this.handle(gameId).join(options);
  }
  /** Take a seat with whoever else asks for the same game. The options are the API's. */
  async quickMatch(options = {}) {
    const { signal, idempotencyKey, ...body } = options;
    const request = { headers: keyHeader({ idempotencyKey }), body };
    const { game, token } = await this.#sender.send(
      (via) => quickMatch({ ...via, ...request }),
      { signal }
    );
    return Game.from(this.#sender, game, token);
  }
  /** The app's games, newest first. Each page is fetched when it is reached. */
  async *listGames({ signal, pageSize, ...filter } = {}) {
    const fetchPage = (cursor) => {
      const query = { ...filter, limit: pageSize, cursor };
      return this.#sender.send((via) => listGames({ ...via, query }), { signal });
    };
    for await (const page of pages(fetchPage)) yield* page.games;
  }
  /** The app's results, newest first. With `after`, those past that `seq`, oldest first. */
  async *listResults(options = {}) {
    const { signal, pageSize, ...filter } = options;
    const fetchPage = (cursor) => {
      const query = { ...filter, limit: pageSize, cursor };
      return this.#sender.send((via) => listResults({ ...via, query }), { signal });
    };
    for await (const page of pages(fetchPage)) yield* page.results;
  }
  /** The `result` and the `record` of one of the app's finished games. */
  getResult(gameId, { signal } = {}) {
    const path = { game_id: gameId };
    return this.#sender.send((via) => getResult({ ...via, path }), { signal });
  }
  /** How many of the app's games a user has played, won and left. */
  getStats(userId, { signal } = {}) {
    const query = { user_id: userId };
    return this.#sender.send((via) => getStats({ ...via, query }), { signal });
  }
  /** A leaderboard's entries, best first. With `user_id`, that user's alone, if any. */
  async *getLeaderboard(name, { signal, pageSize, user_id } = {}) {
    const fetchPage = (cursor) => {
      const query = { name, user_id, limit: pageSize, cursor };
      return this.#sender.send((via) => getLeaderboard({ ...via, query }), { signal });
    };
    for await (const page of pages(fetchPage)) yield* page.entries;
  }
  /** Take a user's id and names out of all of the app's games and results. */
  async eraseUser(userId, { signal } = {}) {
    const body = { user_id: userId };
    await this.#sender.send((via) => eraseUser({ ...via, body }), { signal });
  }
  /** The `host_token` and `seat_tokens` of one of the app's games, as they are now. */
  getTokens(gameId, { signal } = {}) {
    const path = { game_id: gameId };
    return this.#sender.send((via) => getTokens({ ...via, path }), { signal });
  }
  /** The host's handle on one of the app's games, with every seat's token. */
  async host(gameId, options = {}) {
    const { host_token, seat_tokens } = await this.getTokens(gameId, options);
    return Game.from(this.#sender, gameId, host_token, seat_tokens);
  }
  /** Make one move in each of many games, 500 to a request. A refused move throws nothing. */
  async makeMoves(moves, options = {}) {
    const pairs = [...moves];
    for (const [game] of pairs) {
      if (game.guards({}).expected_version !== void 0) continue;
      await game.view(options).catch((error) => {
        if (!hasCode(error, "invalid_token", "game_not_found")) throw error;
      });
    }
    const entries = pairs.map(([game, move]) => ({
      game_id: game.id,
      token: game.ownToken() ?? "",
      move,
      expected_version: game.version
    }));
    const answers = await sendBulk(
      this.#sender,
      entries,
      (some) => (via) => makeMoves({ ...via, body: { moves: some } }),
      { signal: options.signal, isKeyed: false }
    );
    const results = /* @__PURE__ */ new Map();
    for (let [place, { fields, error, wasRetried }] of answers.entries()) {
      const [game] = pairs[place];
      if (wasRetried && error?.code === "stale_version") {
        error = await this.#refusalOfRepeat(entries[place], error, options);
      }
      if (fields?.game) await game.noteView(fields.game);
      results.set(game, { view: fields?.game ?? null, error });
    }
    return results;
  }
  /** Null if the events show that an earlier attempt made this move. A batch has no key. */
  async #refusalOfRepeat(move, stale, { signal }) {
    const path = { game_id: move.game_id };
    const query = { after: move.expected_version, limit: 1 };
    try {
      const { events } = await this.#sender.send((via) => listEvents({ ...via, path, query }), {
        auth: move.token,
        signal
      });
      const wasMade = events.some(
        ({ type, timed_out, card }) => (type === "played" || type === "passed") && !timed_out && (card ?? "PASS") === move.move.trim().toUpperCase()
      );
      return wasMade ? null : stale;
    } catch (failure) {
      if (failure instanceof SevensError) return failure;
      throw failure;
    }
  }
};
async function* pages(fetchPage) {
  let page = await fetchPage();
  yield page;
  while (page.next_cursor !== null) yield page = await fetchPage(page.next_cursor);
}
export {
  Conflict,
  ConnectionFailed,
  Forbidden,
  Game,
  GameSocket,
  InvalidRequest,
  NotFound,
  RateLimited,
  Sevens,
  SevensError,
  Unauthorized,
  Unavailable,
  randomKey
};
