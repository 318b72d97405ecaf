workflow: report
cron: "@yearly"
catch_up: 0s
deliver: [{file: report.md}]
