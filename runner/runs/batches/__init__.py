"""A run's batches: when there is time for one, submitting it, waiting for it and collecting its replies.

A run goes as far as it can, and then sends all the calls that are ready, in one batch for each model. Calls that follow
from the replies make another batch if there is time. A batched call does not use the prompt cache, and does not count
against an alias's `rate`.

A call is made directly if its entry failed or expired, or if the server refused the batch. A fallback is never batched.

The waiting run is `queued` with the reason `batch`. It takes no place in `concurrency`, and the wait counts against no
`timeout`. It is still active, so the next slot follows the schedule's `overlap`.

The run works back from its deadline:

- It keeps time for making all remaining calls directly. That is 5 minutes plus 30 seconds for each call that must
  follow another, up to a third of `deliver_by`. It is one and a half times what that work last took, if that is longer.
  No time is kept for an approval.
- It cancels the batch 10 minutes before that, or a sixth of `deliver_by` if that is less.
- It sends no new batch in the 5 minutes before that, or in a tenth of `deliver_by` if that is less.

Each entry reserves its highest batch price from the budgets until the batch ends. Entries that do not fit wait for the
next batch, and if none fits, the calls are made directly. What a cancelled batch had answered is billed, and a daemon
adds it to the record.

A batch is never submitted twice. If its id is lost in a crash, the daemon looks for it in the provider's list for three
minutes, and then makes the calls directly. At Anthropic such a batch cannot be recognised until it ends, so it is not
cancelled.
"""
