// China's resident ID (GB 11643), as scoring/resident_id.py reads it. A test compares the two.

const LENGTH = 18;

// ISO 7064, MOD 11-2.
function checkDigit(digits) {
  const sum = [...digits].reduce((total, digit) => ((total + Number(digit)) * 2) % 11, 0);
  return "10X98765432"[sum];
}

// "1970-06-15", or null where there is no such day.
export function isoDate(year, month, day) {
  const date = new Date(Date.UTC(year, month - 1, day));
  const isReal = date.getUTCFullYear() === +year && date.getUTCMonth() === month - 1 && date.getUTCDate() === +day;
  return isReal ? date.toISOString().slice(0, 10) : null;
}

// Its `fault`, or the birth date and sex that it holds. Another country's ID gives neither.
export function read(typed, { residentId, words }) {
  let number = typed.normalize("NFKC").replace(/\s/g, "").toUpperCase();
  if (new RegExp(`^(?:${residentId.oldForm})$`).test(number)) {
    number = `${number.slice(0, 6)}19${number.slice(6)}`;
    number += checkDigit(number);
  }
  const looksLikeOne = /^\d+X?$/.test(number) && new RegExp(`^(?:${residentId.likeOne})`).test(number);
  if (looksLikeOne && Math.abs(number.length - LENGTH) === 1) {
    return { fault: words.idLength.replace("%(count)d", number.length) };
  }
  if (!/^\d{17}.$/.test(number)) return {};
  const born = isoDate(number.slice(6, 10), number.slice(10, 12), number.slice(12, 14));
  if (!born || checkDigit(number.slice(0, -1)) !== number.at(-1)) return { fault: words.idCheck };
  return { birth_date: born, sex: number.at(-2) % 2 ? "male" : "female" };
}
