workflow: report
every: 365d
catch_up: 0s
