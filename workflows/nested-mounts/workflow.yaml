# yaml-language-server: $schema=../../schemas/workflow.json
description: Make a bulletin of a text, through a mount of a mount.

nodes:
  text: {type: input}
  entry: {type: workflow, uses: nested-mounts-mid}
  page: {type: join, title: Bulletin}
  bulletin: {type: output}

edges:
  - text -> entry -> page -> bulletin
