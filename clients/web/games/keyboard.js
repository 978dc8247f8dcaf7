/** Which key was meant, in any keyboard layout. */

/** Latin letters and digits, named keys such as "Enter", and the quotes that Dvorak has for Q. */
const AS_TYPED = /^[\p{Script=Latin}\d'"]+$/u;

/**
 * A key that types a Latin letter is that letter, wherever it lies, as in AZERTY. Any other is
 * what a US keyboard has there, which Russian, Greek, Hebrew and Arabic keycaps also show.
 * @param {Pick<KeyboardEvent, "key" | "code">} event
 * @returns {string} A letter is in lower case.
 */
export function keyOf({ key, code }) {
  const [, letter, digit] = /^(?:Key(.)|Digit(.))$/.exec(code) ?? [];
  // AZERTY has its digits under Shift, and signs and accented letters without.
  if (digit && !/^\d$/.test(key)) return digit;
  const name = letter && !AS_TYPED.test(key) ? letter : key;
  return name.length === 1 ? name.toLowerCase() : name;
}
