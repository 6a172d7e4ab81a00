// Measured figures, written as the docs' tables write them.

/** To one decimal place. An exact half goes to the even digit, as in Python, where `toFixed` would take it up. */
export function figure(value) {
  const half = Math.abs(4 * value) % 2 === 1;
  return (half ? Math.round(5 * value) / 5 : value).toFixed(1).replace("-", "−");
}
