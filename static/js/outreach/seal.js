// Seals an entry so that only the site can open it. The construction is HPKE (RFC 9180) in its base
// mode, with DHKEM(P-256, HKDF-SHA256), HKDF-SHA256 and AES-256-GCM. See outreach/domain/sealing.py.

export const FORMAT = "gcscreen outreach 1";

const CURVE = { name: "ECDH", namedCurve: "P-256" };
const NOTHING = [];
const { subtle } = crypto;

const bytes = (...parts) =>
  Uint8Array.from(parts.flatMap((part) => [...(typeof part === "string" ? new TextEncoder().encode(part) : new Uint8Array(part))]));

const KEM = bytes("HPKE-v1", "KEM", [0, 0x10]);
const SUITE = bytes("HPKE-v1", "HPKE", [0, 0x10, 0, 1, 0, 2]);

// HKDF takes an empty salt as zeros. WebCrypto refuses an empty key, so they are written out.
async function extract(suite, label, input, salt = new Uint8Array(32)) {
  return hmac(salt, bytes(suite, label, input));
}

// One block is enough, since nothing here is longer than 32 bytes.
async function expand(suite, label, secret, info, length) {
  return (await hmac(secret, bytes([0, length], suite, label, info, [1]))).slice(0, length);
}

async function hmac(secret, message) {
  const key = await subtle.importKey("raw", secret, { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  return subtle.sign("HMAC", key, message);
}

// Section 4.1 of the RFC. The private key that it makes cannot be read, and is not kept.
async function encapsulate(sitePoint) {
  const site = await subtle.importKey("raw", sitePoint, CURVE, false, []);
  const own = await subtle.generateKey(CURVE, false, ["deriveBits"]);
  const ownPoint = await subtle.exportKey("raw", own.publicKey);
  const agreed = await subtle.deriveBits({ name: "ECDH", public: site }, own.privateKey, 256);
  const secret = await extract(KEM, "eae_prk", agreed);
  return { ownPoint, shared: await expand(KEM, "shared_secret", secret, bytes(ownPoint, sitePoint), 32) };
}

// Section 5.1.
async function keySchedule(shared) {
  const context = bytes([0], await extract(SUITE, "psk_id_hash", NOTHING), await extract(SUITE, "info_hash", FORMAT));
  const secret = await extract(SUITE, "secret", NOTHING, shared);
  const key = await expand(SUITE, "key", secret, context, 32);
  return {
    key: await subtle.importKey("raw", key, "AES-GCM", false, ["encrypt"]),
    iv: await expand(SUITE, "base_nonce", secret, context, 12),
  };
}

// The key and the result are in base64.
export async function seal(siteKey, contents) {
  const { ownPoint, shared } = await encapsulate(Uint8Array.from(atob(siteKey), (each) => each.charCodeAt(0)));
  const { key, iv } = await keySchedule(shared);
  // Padded with spaces, so that its length does not tell how many symptoms were ticked.
  const text = JSON.stringify(contents);
  const padded = text.padEnd(Math.ceil(text.length / 2048) * 2048);
  const sealed = await subtle.encrypt({ name: "AES-GCM", iv }, key, bytes(padded));
  return btoa(String.fromCharCode(...bytes(ownPoint, sealed)));
}
