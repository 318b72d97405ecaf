# yaml-language-server: $schema=../../schemas/workflow.json
description: New stories from the feeds, the latest commits, a page of the handbook, and the week's runs and spend.

inputs:
  feeds:
    description: RSS, Atom or JSON Feed addresses.
    type: array
    items: {type: string}
    minItems: 1
    default:
      - https://lwn.net/headlines/rss
      - https://github.blog/changelog/feed/
      - https://feeds.bbci.co.uk/news/technology/rss.xml
  per_feed:
    description: The most stories from each feed.
    type: integer
    minimum: 1
    default: 2

x-writer: &writer
  type: agent
  max_input_tokens: 2000
  max_tokens: 1000 # a sentence needs 50, but a reasoning model thinks first

nodes:
  news:
    type: fetch
    sources: [{feed: "{{ inputs.feeds }}"}]
    limit: "{{ inputs.per_feed }}"
    new_only: true
  each_story: {type: map, max_tasks: 30}
  summarise:
    <<: *writer
    on_error: skip # one story that a model refuses must not cost the brief
    instructions: You shorten news stories. Keep the story's own words, and add nothing.
    # A small model bends a story to fit its headline, so it sees only the text. Given almost no text it invents,
    # so the brief quotes such a story and drops the reply.
    prompt: |
      {% if value.text | length < 160 %}
      Reply with the word OK.
      {% else %}
      {{ dict(value, title='', url=none, text=value.text | truncate(400)) }}
      Shorten this to its main sentence, in its own words.
      {% endif %}
  stories: {type: join}

  commits:
    type: fetch
    sources: [{name: commits, git: ../..}]
    limit: 5
  changes:
    <<: *writer
    instructions: You summarise commit titles. Use only what they state.
    prompt: |
      {% for commit in value %}
      - {{ commit.title | truncate(100) }}
      {% endfor %}
      Name the two or three main topics in one short sentence that starts with "Recent work covers".

  handbook:
    type: fetch
    sources: [{name: the handbook, files: handbook/*.md}]
    limit: 31 # the day of the month picks the page
  reminder:
    <<: *writer
    instructions: You remind a team of its own rules. Keep names, days and numbers exactly as written.
    prompt: |
      {% set page = value[run.date[-2:] | int % value | length] %}
      {{ dict(page, text=page.text | truncate(600)) }}
      Restate these rules in two short sentences.

  runs:
    type: fetch
    sources: [{runs: {}}]
    since: 7d
    limit: 1000

  gather: {type: join}

  # Every title, link, date and amount below comes from a source. The model writes only the summaries.
  brief:
    type: output
    text: |
      {% macro spend(runs) %}
      {% set known = runs | map(attribute='cost_usd') | reject('none') | list %}
      {{ '{:,}'.format(runs | sum(attribute='tokens')) }} tokens, {{ known | sum | dollars if known else 'cost unknown' }}
      {{- ' and some of unknown cost' if 0 < known | length < runs | length }}
      {%- endmacro %}
      # Morning brief, {{ run.date }}

      ## News

      {% for story in nodes.stories %}
      {% set summary = story.text if story.text | length < 160 else story.result %}
      - **{{ story | link }}** ({{ story.source | plain }}{{ ', ' ~ story.published[:10] if story.published }})
      {% if summary and summary != story.title %}

        {{ summary | plain }}
      {% endif %}

      {% else %}
      {% if nodes.news is not string %}
      No story could be summarised.
      {% elif nodes.news %}
      Nothing new since the last brief.
      {% else %}
      No feed could be read.
      {% endif %}

      {% endfor %}
      {% if nodes.commits %}
      ## Latest commits

      {{ nodes.changes | plain }}

      {% for commit in nodes.commits %}
      - {{ commit | link }} (`{{ commit.short_sha }}`{{ ', ' ~ commit.published[:10] if commit.published }})
      {% endfor %}

      {% endif %}
      {% if nodes.handbook %}
      {% set page = nodes.handbook[run.date[-2:] | int % nodes.handbook | length] %}
      ## From the handbook: {{ page.title | plain }}

      {{ nodes.reminder | plain }} ({{ page.path | plain }})

      {% endif %}
      ## Runs in the last 7 days

      {% if nodes.runs is string %}
      No schedule has finished a run.
      {% else %}
      {% for schedule, runs in nodes.runs | groupby('schedule', case_sensitive=true) %}
      - **{{ schedule | plain }}**: {% for status, same in runs | groupby('status') %}{{ same | length }} {{ status }}, {% endfor %}{{ spend(runs) }}
      {% for failure in (runs | selectattr('status', 'eq', 'failed') | list)[:1] %}
        - Last failure, {{ failure.published[:10] }}: {{ failure.title.partition(': ')[2] | plain }}
      {% endfor %}
      {% endfor %}
      {% if nodes.runs | length == 1000 %}

      These are the newest 1,000 only. `cronograph cost --since 7d` counts them all.
      {% endif %}
      {% endif %}

edges:
  - news -> each_story -> summarise -> stories -> gather
  - news.empty -> gather
  - commits -> changes -> gather
  - handbook -> reminder -> gather
  - runs -> gather
  - gather -> brief
