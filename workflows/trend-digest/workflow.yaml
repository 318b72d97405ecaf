# yaml-language-server: $schema=../../schemas/workflow.json
description: The stories that the most feeds carry, each told once, with its sources and a one-sentence summary.

inputs:
  title: {description: The heading., type: string, default: Trend digest}
  feeds:
    description: RSS, Atom or JSON Feed addresses. Feeds that overlap give the best trends.
    type: array
    items: {type: string}
    minItems: 1
    default:
      - https://news.ycombinator.com/rss
      - https://lobste.rs/rss
      - https://lwn.net/headlines/rss
      - https://feeds.arstechnica.com/arstechnica/index
      - https://www.theverge.com/rss/index.xml
      - https://feeds.bbci.co.uk/news/technology/rss.xml
  stories: {description: The most stories in a digest., type: integer, minimum: 1, maximum: 30, default: 8}
  keywords: {description: "If any are given, a story must hold one.", type: array, items: {type: string}, default: []}
  muted: {description: Words that rule a story out., type: array, items: {type: string}, default: []}
  since:
    description: The age of the oldest story. Make it longer than the gap that one failed run leaves.
    type: string
    default: 5d

nodes:
  news:
    type: fetch
    sources: [{feed: "{{ inputs.feeds }}"}]
    include: "{{ inputs.keywords }}"
    exclude: "{{ inputs.muted }}"
    since: "{{ inputs.since }}"
    limit: 200
    new_only: true
  top: {type: rank, top: "{{ inputs.stories }}"}
  each: {type: map, max_tasks: 30}
  summarise:
    type: agent
    max_input_tokens: 2000
    max_tokens: 1000 # a sentence needs 50, but a reasoning model thinks first
    on_error: skip # a story that the model refuses waits for the next digest
    instructions: You shorten news stories. Keep the story's own words, and add nothing.
    # A small model bends a story to fit its headline, so it sees only the text. Given almost no text it invents,
    # so the digest quotes such a story and drops the reply.
    prompt: |
      {% if value.text | length < 160 %}
      Reply with the word OK.
      {% else %}
      {{ dict(value, title='', url=none, text=value.text | truncate(800)) }}
      Shorten this to its main sentence, in its own words.
      {% endif %}
  stories: {type: join}

  # Every title, link, source and count below comes from code. The model writes only the summaries.
  digest:
    type: output
    text: |
      # {{ inputs.title | plain }}, {{ run.date }}

      {% for story in value %}
      {% set summary = story.text if story.text | length < 160 else story.result %}
      ### {{ story | link }}

      {# A link site's whole text may be the word "Comments". #}
      {% if story.text | length > 20 and summary != story.title %}
      {{ summary | plain }}

      {% endif %}
      {% set breadth = story.sources | length %}
      *{{ breadth ~ ' sources: ' if breadth > 1 }}{{ story.sources[:5] | map('plain') | join(', ') }}
      {{- ' and others' if breadth > 5 }}{{ ' · ' ~ story.trend if story.trend != 'new' }}*

      {% endfor %}
      ---

      Chosen from {{ nodes.news | length }} new {{ 'item' if nodes.news | length == 1 else 'items' }}.

edges:
  - news -> top -> each -> summarise -> stories -> digest
