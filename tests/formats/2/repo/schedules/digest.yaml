workflow: digest
cron: "0 7 1 6 *"
catch_up: 0s
feedback: true
labels: {desk: town}
for_each:
  north:
    labels: {team: north}
    deliver:
      - file: north.md
      - {board: "${BOARD}", name: board}
  south:
    labels: {team: south}
    deliver: [{file: south.md}]
environments:
  staging: {deliver: [{file: "staging/{{ run.schedule }}.md"}]}
