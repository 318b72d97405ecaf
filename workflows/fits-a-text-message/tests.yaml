# yaml-language-server: $schema=../../schemas/tests.json
- name: a long draft goes back with the test that it failed
  inputs: {text: The Mill Lane pool is shut on Friday for repairs to the heating. It opens on Saturday at 8.}
  replies:
    write:
      - >-
        We are sorry to tell all of our members that the swimming pool in Mill Lane will be closed for the whole of
        Friday, because the heating has to be repaired, and that it will open again on Saturday at 8.
      - {when: value | length > 160, text: Mill Lane pool is shut on Friday. Open Saturday at 8.}
  expect:
    output: message
    answer: Mill Lane pool is shut on Friday. Open Saturday at 8.
    decisions: {fits: [too_long, else]}

- name: after three long drafts nothing is sent
  inputs: {text: The Mill Lane pool is shut on Friday.}
  replies:
    write:
      - >-
        We are sorry to tell all of our members that the swimming pool in Mill Lane will be closed for the whole of
        Friday, because the heating has to be repaired, and that it will open again on Saturday at 8.
      - >-
        We are sorry to tell all of our members that the swimming pool in Mill Lane will be closed for the whole of
        Friday, because the heating has to be repaired, and that it will open again on Saturday at 8.
      - >-
        We are sorry to tell all of our members that the swimming pool in Mill Lane will be closed for the whole of
        Friday, because the heating has to be repaired, and that it will open again on Saturday at 8.
  expect:
    output: unsent
    decisions: {fits: [too_long, too_long, exhausted]}
