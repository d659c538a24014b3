/** A failure whose message is written for the person: in lower case, and with no full stop. */
export class Problem extends Error {}
