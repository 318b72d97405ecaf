# yaml-language-server: $schema=../../schemas/tests.json
x-good: &good Exports lost their last row. They now hold every row.

cases:
  - name: passes first time
    inputs: {text: Fix an off-by-one error in the CSV export.}
    replies:
      draft: *good
      review: {verdict: pass}
    expect: {status: succeeded, answer: *good, decisions: {review: [pass]}}

  - name: passes after a revision that saw the draft and the note
    inputs: {text: Fix an off-by-one error in the CSV export.}
    replies:
      draft: [Exports are better than ever!, *good]
      review: [{verdict: revise, feedback: Say what was broken.}, {verdict: pass}]
    expect:
      status: succeeded
      answer: *good
      decisions: {review: [revise, pass]}
      sent:
        draft:
          - {not_contains: Say what was broken.}
          - {in_order: [off-by-one, better than ever, Say what was broken.]}

  - name: a reviewer's nonsense is not a pass
    inputs: {text: Fix an off-by-one error in the CSV export.}
    replies:
      draft: *good
      review: [Looks fine to me., I would pass it.]
    expect: {status: failed, answer: null, error: {node: review, kind: model}}
