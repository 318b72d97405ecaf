# yaml-language-server: $schema=../../schemas/tests.json
- name: the model sees the alert, and the note's title comes from the alert itself
  inputs: {title: Disk 97% full on db-2, details: /srv/exports holds 41 GB., severity: critical}
  replies:
    advise: {when: holds 41 GB, text: The disk is nearly full. Delete the old exports.}
  expect:
    output: note
    answer: {in_order: [Disk 97% full on db-2 (critical), Delete the old exports]}

- name: a minor alert is kept on the record, with no model call and no message
  inputs: {title: Backup finished, severity: info}
  expect:
    output: logged
    calls: []
