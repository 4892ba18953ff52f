import { createHash, randomBytes, scrypt, timingSafeEqual } from "node:crypto";
import * as z from "zod";

export const passwordHashSchema = z.object({
  scrypt: z.object({ N: z.int(), r: z.int(), p: z.int() }),
  salt: z.base64url(),
  hash: z.base64url().length(43),
});

type PasswordHash = z.infer<typeof passwordHashSchema>;

/** One of OWASP's equally strong settings, chosen for its small memory: 32 MB. */
export const SCRYPT_COST = { N: 2 ** 15, r: 8, p: 3 };

export function randomSecret(): string {
  return randomBytes(32).toString("base64url");
}

/** A fast hash is enough for a secret that is random. */
export function hashToken(token: string): string {
  return createHash("sha256").update(token).digest("base64url");
}

export async function hashPassword(password: string): Promise<PasswordHash> {
  const recipe = { scrypt: SCRYPT_COST, salt: randomSecret() };
  return { ...recipe, hash: (await derive(password, recipe)).toString("base64url") };
}

/** Takes as long when there is no stored hash, so that the time does not tell who has an account. */
export async function isPassword(password: string, stored: PasswordHash | undefined): Promise<boolean> {
  const derived = await derive(password, stored ?? { scrypt: SCRYPT_COST, salt: "" });
  return stored !== undefined && timingSafeEqual(derived, Buffer.from(stored.hash, "base64url"));
}

function derive(password: string, { scrypt: cost, salt }: Omit<PasswordHash, "hash">): Promise<Buffer> {
  return new Promise((resolve, reject) =>
    scrypt(password.normalize("NFKC"), salt, 32, { ...cost, maxmem: 2 ** 28 }, (error, key) =>
      error ? reject(error) : resolve(key),
    ),
  );
}
