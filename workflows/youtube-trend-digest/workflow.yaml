# yaml-language-server: $schema=../../schemas/workflow.json
description: Find recent videos on a topic, read their transcripts, and say what they have in common.

model: openai:gpt-5-mini

tools:
  search: {type: web_search}
  transcript: {type: youtube_transcript}

nodes:
  topic: {type: input}
  find:
    type: agent
    tools: [search]
    max_turns: 5
    instructions: |
      Find up to three recent YouTube videos on the topic. Today is {{ run.date }}. Search with site:youtube.com and
      the year. Prefer talks, interviews and reviews, each from a different channel, to shorts and trailers.
      If a search fails, try it again.

      Reply with the videos' URLs only, one on each line, copied from the results. A channel or a playlist is no use.
      If there is no video, reply "None:" and one sentence that says why.
  real:
    type: grader
    max_attempts: 2
    on_exhausted: fail
    checks:
      grounded_links: true
      must_match: '^(None:|(https?://\S+\s*){1,3}$)'
  found:
    type: switch
    cases: {videos: "'None:' not in value"}
  each: {type: map, max_tasks: 3}
  watch:
    type: agent
    tools: [transcript]
    max_turns: 3
    on_error: skip
    instructions: |
      Read this video's transcript, and take notes for an editor who will not watch it.
      The first line is "Video: [title](URL), channel". Then give up to six bullets: the claims that it makes, each
      with its figures and the evidence offered. Mark an opinion or a prediction as one, and leave out sponsors.
      Automatic captions misspell names, so mark those that you doubt. Say if the transcript was cut.
      If you get no transcript, reply only "Unread:" and the reason. Never guess from a title.
  notes: {type: join}
  read:
    type: switch
    cases: {some: "'Video:' in value"}
  synthesise:
    type: agent
    model: anthropic:claude-haiku-4-5
    instructions: |
      Write a digest of these notes on videos, in at most 250 words, for a reader who will watch one at most.
      Open with the strongest theme in one sentence. Then give a bullet for each theme, ending with the links of the
      videos that raise it, copied from the notes. Call something a trend only if two videos say it, and say where
      they disagree. A claim belongs to its channel: do not state it as fact, and add nothing of your own.
      Close with "Worth watching:", one link and the reason. Say so if a video was unread.
    prompt: |
      Topic: {{ inputs.text }}

      {{ value }}
  links:
    type: grader
    max_attempts: 2
    on_exhausted: fail
    checks: {grounded_links: true}
  digest: {type: output}
  no_video: {type: output, text: "No video was found. {{ value | replace('None:', '') | trim }}"}
  no_transcript: {type: output, text: "No transcript could be read.\n\n{{ value }}"}

edges:
  - topic -> find -> real
  - real.revise -> find.feedback
  - real.pass -> found
  - found.else -> no_video
  - found.videos -> each -> watch -> notes -> read
  - read.else -> no_transcript
  - read.some -> synthesise -> links
  - links.revise -> synthesise.feedback
  - links.pass -> digest
