/** From 0 to 1 as `share` goes from 0 to 1, starting and ending level. */
export const ease = (share: number): number => (share >= 1 ? 1 : share > 0 ? share * share * (3 - 2 * share) : 0);
