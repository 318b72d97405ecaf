workflow: announce
cron: "@yearly"
catch_up: 0s
deliver: [{file: announce.md}]
