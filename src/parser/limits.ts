/** Every size limit of a brain. docs/brain.md lists them for users. */
export const LIMITS = {
  pageBytes: 5 * 1024 * 1024,
  toolPageBytes: 256 * 1024,
  frontMatterBytes: 256 * 1024,
  pages: 60_000,
  queryCharacters: 1_000,
  argumentCharacters: 100_000,
  instructionBytes: 20_000,
  resultBytes: 40_000,
  tools: 25,
  steps: 8,
  toolNameCharacters: 64,
  viewsInPage: 50,
  conditions: 50,
} as const;
