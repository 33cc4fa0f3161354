// Slow requests, of which only the latest counts: an old answer never replaces a newer one.

/** `redraw` runs whenever `isBusy` or `refusal` changes. */
export function latestOnly(redraw) {
  let latest = null;
  const requests = {
    isBusy: false,
    refusal: null,

    /** Gives the answer of `ask` to `take`. A long `ask` can call its argument to see if it is still wanted. */
    async run(ask, take) {
      const ticket = (latest = {});
      const isWanted = () => ticket === latest;
      Object.assign(requests, { isBusy: true, refusal: null });
      redraw();
      const outcome = await ask(isWanted).then((answer) => ({ answer }), (refusal) => ({ refusal }));
      if (!isWanted()) return;
      Object.assign(requests, { isBusy: false, refusal: outcome.refusal ?? null });
      if (!outcome.refusal) take(outcome.answer);
      redraw();
    },

    cancel() {
      latest = null;
      Object.assign(requests, { isBusy: false, refusal: null });
    },
  };
  return requests;
}
