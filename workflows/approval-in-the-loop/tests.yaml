# yaml-language-server: $schema=../../schemas/tests.json
x-facts: &facts {text: The shop is closed for maintenance on Sunday from 02:00 to 04:00 UTC.}

cases:
  - name: it waits for a person, with no answer yet
    inputs: *facts
    replies: {draft: We close on Sunday.}
    expect:
      status: waiting
      answer: null
      waiting: [{node: sign_off, message: "Publish this announcement?", candidate: We close on Sunday.}]

  - name: reject with a note, redraft, approve
    inputs: *facts
    replies:
      draft: [We close on Sunday., {when: Give the hours., text: We close on Sunday from 02:00 to 04:00 UTC.}]
    approvals:
      sign_off: [{decision: rejected, note: Give the hours.}, approved]
    expect:
      status: succeeded
      answer: We close on Sunday from 02:00 to 04:00 UTC.
      approvals: [{decision: rejected, note: Give the hours.}, {decision: approved}]

  - name: the approver's edit is what goes out
    inputs: *facts
    replies: {draft: We close on Sunday.}
    approvals:
      sign_off: {decision: approved, edit: We close briefly on Sunday.}
    expect: {answer: We close briefly on Sunday., approvals: [{edited: true}]}

  - name: the third rejection fails the run
    inputs: *facts
    replies: {draft: [One., Two., Three.]}
    approvals: {sign_off: [rejected, rejected, rejected]}
    expect: {status: failed, answer: null, error: {node: sign_off, kind: exhausted}}
