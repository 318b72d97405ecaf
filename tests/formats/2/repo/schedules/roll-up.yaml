workflow: chat
on: {after: digest}
inputs:
  text: "{% for run in event.runs %}{{ run.schedule }} {{ run.status }}. {% endfor %}"
