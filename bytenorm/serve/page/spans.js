// Stretches of the text: the server's edits and the user's picks. Offsets count UTF-16 units.
const IN_A_WORD = /[\p{L}\p{M}\p{N}]/u;
const NEAR = 40; // characters on each side of a span that count as its neighbours

// The server counts code points, and JavaScript's strings don't.
export function inUnits(text, edits) {
  const offsets = [0];
  for (const character of text) offsets.push(offsets.at(-1) + character.length);
  return edits.map((edit) => ({ ...edit, start: offsets[edit.start], end: offsets[edit.end] }));
}

// The stretch of `before` that was replaced. Comparing the texts can't tell which "m" of "mm" is
// the new one, or that a pasted text is all new, so the selection and the caret decide.
export function difference(before, after, selectionStart, caret) {
  const mostAtEnd = Math.min(before.length, after.length - caret);
  let atEnd = 0;
  while (atEnd < mostAtEnd && before.at(-1 - atEnd) === after.at(-1 - atEnd)) atEnd++;
  const mostAtStart = Math.min(selectionStart, before.length - atEnd, after.length - atEnd);
  let start = 0;
  while (start < mostAtStart && before[start] === after[start]) start++;
  return { start, end: before.length - atEnd, growth: after.length - before.length };
}

// Move the spans in place, since the page's marks refer to them, and drop those that were typed over.
export function follow(spans, { start, end, growth }) {
  const kept = spans.filter((span) => span.end <= start || span.start >= end);
  for (const span of kept.filter((each) => each.start >= end)) {
    span.start += growth;
    span.end += growth;
  }
  return kept;
}

export const isSamePlace = (one, other) => one.start === other.start && one.end === other.end;
export const overlap = (one, other) => isSamePlace(one, other) || (one.start < other.end && other.start < one.end);

// What touches a span with no space between: the "a.com/" of "a.com/k".
export function neighbours(text, { start, end }) {
  const [before] = text.slice(Math.max(start - NEAR, 0), start).match(/\S*$/);
  const [after] = text.slice(end, end + NEAR).match(/^\S*/);
  return `${before} ${after}`;
}

// The edits with the picks laid over them, in order. A pick holds whether or not the model still
// proposes a change there. It rests while its word is part of a longer one, as in typing "mà m".
export function withPicks(text, edits, picks) {
  let spans = edits;
  for (const pick of picks) {
    const covered = spans.filter((span) => overlap(span, pick));
    const edit = covered.find((span) => isSamePlace(span, pick));
    const touching = neighbours(text, pick);
    const isWhole = covered.every((span) => span.start >= pick.start && span.end <= pick.end);
    if (edit || (isWhole && (touching === pick.neighbours || !IN_A_WORD.test(touching)))) {
      spans = [...spans.filter((span) => !covered.includes(span)), pick];
    }
  }
  return spans.toSorted((one, other) => one.start - other.start || one.end - other.end);
}
