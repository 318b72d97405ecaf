workflow: chat
cron: "0 8 * * mon-fri"
enabled: false
except: [2030-05-20, {holidays: NO}, {calendar: closed.ics}]
