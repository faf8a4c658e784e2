import fc from "fast-check";
import { expect, test } from "vitest";
import { Clients } from "../../src/server/http/clients.ts";

const clientOf = (peer: string, forwarded?: string, proxies?: string) =>
  new Clients(proxies).of({ socket: { remoteAddress: peer }, headers: { "x-forwarded-for": forwarded } });

test.each([
  { peer: "192.0.2.1", forwarded: "192.0.2.9", client: "192.0.2.1" },
  { peer: "127.0.0.1", forwarded: "192.0.2.8, 192.0.2.9", client: "192.0.2.9" },
  { peer: "127.0.0.1", forwarded: "10.0.0.7,,10.0.0.8,", client: "10.0.0.7" },
  { peer: "127.0.0.1", forwarded: "::FFFF:c000:209", client: "192.0.2.9" },
  { peer: "::ffff:10.0.0.2", forwarded: "2001:db8:1:2:3:4:5:6", client: "2001:db8:1:2::/64" },
  { peer: "::ffff:10.0.0.2", forwarded: "192.0.2.9, unknown", client: "10.0.0.2" },
  { peer: "2001:db8::5", forwarded: undefined, client: "2001:db8:0:0::/64" },
  { peer: "fe80::1%eth0", forwarded: undefined, client: "fe80:0:0:0::/64" },
  { peer: "127.0.0.1", forwarded: "192.0.2.9", proxies: "none", client: "127.0.0.1" },
  { peer: "::1", forwarded: "192.0.2.9, 2001:db8::1", proxies: "private,2001:db8::/32", client: "192.0.2.9" },
])("counts a request from $peer for $forwarded against $client", ({ peer, forwarded, proxies, client }) => {
  expect(clientOf(peer, forwarded, proxies)).toBe(client);
});

test("nothing that a reader puts before its own address changes what it is counted against", () => {
  const address = fc.oneof(fc.ipV4(), fc.ipV6());
  fc.assert(
    fc.property(fc.array(fc.oneof(fc.string(), address)), address, fc.nat(65_535), (forged, reader, port) => {
      fc.pre(!new Clients().isProxy(reader));
      const written = `${reader.includes(":") ? `[${reader}]` : reader}:${port}`;
      expect(clientOf("127.0.0.1", [...forged, written, "10.0.0.9"].join(", "))).toBe(clientOf(reader));
    }),
  );
});

test.each(["", "proxy.example.com", "10.0.0.0/33", "10.0.0.0/8/8"])("refuses --trust-proxy %j", (proxies) => {
  expect(() => new Clients(proxies)).toThrow("--trust-proxy cannot take");
});
