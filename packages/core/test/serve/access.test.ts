import { once } from "node:events";
import { chmodSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { connect as dial, createServer as listen } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { connect } from "@elsewise/client";
import { afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { foreignness } from "../../src/serve/http/access.ts";
import { observer, producer, raw, serve, temporary } from "./fixture.ts";

afterEach(() => vi.unstubAllEnvs());

async function http({ port }, path, { body, ...options } = {}) {
  const [response] = await once(request({ host: "127.0.0.1", port, path, ...options }).end(body), "response");
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

describe("the token", () => {
  it.each([
    ["/v1", "missing"],
    ["/v1?token=guess", "wrong"],
  ])("is needed: %s", async (path, fault) => {
    const { first, closed } = await raw(await serve(), { path });
    expect(first).toMatchObject({ code: "unauthorised", message: expect.stringContaining(`the token is ${fault}`) });
    expect(await closed).toBe(1008);
  });

  it("ends an observer that has the wrong one", async () => {
    const client = observer({ ...(await serve()), token: "guess" });
    await expect(client.runs()).rejects.toMatchObject({ code: "unauthorised" });
    expect(client.state).toBe("closed");
  });

  it("is in a private file, outlives the server, and is replaced once others could read it", async () => {
    const state = join(temporary(), "state");
    const start = () => serve({ announce: true, state });
    const [first, second] = await Promise.all([start(), start()]);
    expect(second.token).toBe(first.token);
    expect(readFileSync(join(state, "token"), "utf8")).toBe(first.token);
    expect(statSync(join(state, "token")).mode & 0o777).toBe(0o600);
    expect(first.link).toBe(`http://127.0.0.1:${first.port}/#token=${first.token}`);
    await Promise.all([first.close(), second.close()]);
    expect(readdirSync(join(state, "servers"))).toEqual([]);
    chmodSync(join(state, "token"), 0o644);
    expect((await start()).token).not.toBe(first.token);
  });

  it("is found with the local server, and is shown to no other", async () => {
    vi.stubEnv("ELSEWISE_HOME", temporary());
    const [local, other] = [await serve({ announce: true }), await serve()];
    const dead = { url: other.url, pid: 2 ** 30, runs: "", started: Date.now() + 1e6 };
    writeFileSync(join(process.env.ELSEWISE_HOME, "servers", "1.json"), JSON.stringify(dead));
    (await connect()).close();
    (await connect({ url: local.url })).close();
    await expect(connect({ url: other.url })).rejects.toThrow("the token is missing");
  });

  it("comes from the environment, or the link", async () => {
    const server = await serve();
    (await connect({ url: server.link })).close();
    vi.stubEnv("ELSEWISE_URL", server.url);
    vi.stubEnv("ELSEWISE_TOKEN", server.token);
    const client = await connect();
    expect(await client.runs()).toEqual([]);
    client.close();
  });
});

describe("Host and Origin", () => {
  it.each([
    { host: "evil.example" },
    { origin: "http://evil.example" },
    { origin: "http://127.0.0.1:1" },
    { origin: "null" },
  ])("refuses %j, token or not", async (headers) => {
    const server = await serve();
    await expect(raw(server, { headers })).rejects.toThrow("403");
    expect((await http(server, "/", { headers })).status).toBe(403);
  });

  it("lets a port that is forwarded through", async () => {
    const server = await serve();
    const tunnel = listen((near) =>
      near
        .on("error", () => {})
        .pipe(dial(server.port, "127.0.0.1").on("error", () => {}))
        .pipe(near),
    );
    await once(tunnel.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void tunnel.close());
    const { port } = tunnel.address();
    const headers = { host: `localhost:${port}`, origin: `http://localhost:${port}` };
    expect((await raw({ ...server, port }, { headers })).first).toMatchObject({ type: "hello", version: 1 });
  });

  it("takes addresses once it listens beyond loopback, and names only when told", () => {
    const passes = (host, bound, allowed = []) => !foreignness({ headers: { host } }, bound, allowed);
    expect([
      passes("10.0.0.7:1", "0.0.0.0"),
      passes("[fd00::1]:1", "::"),
      passes("head.lab", "::", ["Head.lab"]),
    ]).not.toContain(false);
    expect([passes("10.0.0.7:1", "127.0.0.1"), passes("head.lab", "0.0.0.0"), passes(undefined, "::")]).not.toContain(
      true,
    );
  });
});

describe("paths", () => {
  it("serves the viewer under a strict policy, and nothing beside it", async () => {
    const folder = temporary();
    const viewer = join(folder, "viewer");
    mkdirSync(viewer);
    writeFileSync(join(viewer, "index.html"), "page");
    writeFileSync(join(folder, "viewer-secret"), "secret");
    symlinkSync(join(folder, "viewer-secret"), join(viewer, "link"));
    const server = await serve({ viewer });
    const page = await http(server, "/");
    expect(page).toMatchObject({ status: 200, body: "page" });
    expect(page.headers["content-security-policy"]).toMatch(/^default-src 'self';.*frame-ancestors 'none'$/);
    for (const path of [
      "/../viewer-secret",
      "/..%2fviewer-secret",
      "/%2e%2e/viewer-secret",
      "/link",
      "/%00",
      "/%",
      "//",
    ]) {
      expect((await http(server, path)).body, path).not.toContain("secret");
    }
  });

  it("refuses a run whose name leaves the folder", async () => {
    const folder = temporary();
    const server = await serve({ runs: join(folder, "runs") });
    expect((await producer(server, { run: "../out" })).opened).toMatchObject({ id: 0, code: "bad_input" });
    await expect(observer(server).view("..", "timeline")).rejects.toMatchObject({ code: "bad_input" });
    expect(readdirSync(folder, { recursive: true })).toEqual(["runs"]);
  });

  it("names the version that it speaks", async () => {
    const server = await serve();
    expect((await raw(server, { path: `/v2?token=${server.token}` })).first.message).toBe(
      "this server speaks /v1, not /v2",
    );
  });

  it("bounds and checks a study's response", async () => {
    const server = await serve();
    const post = async (body) => (await http(server, "/study", { method: "POST", body })).status;
    expect([await post("{"), await post(" ".repeat(20_000))]).toEqual([400, 413]);
  });
});

it("says when its port is taken", async () => {
  const { port } = await serve();
  await expect(serve({ port })).rejects.toThrow(`cannot listen on port ${port} of 127.0.0.1: it is in use`);
});
