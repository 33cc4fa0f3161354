// Writing win chances and scores.
export const percent = (share) => Math.round(100 * share);

export function signed(number, digits = 0) {
  return (number < 0 ? "−" : number > 0 ? "+" : "") + Math.abs(number).toFixed(digits);
}
