<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>urn:cronograph:schedule:{{ name|segment }}</id>
  <title>{{ name }}</title>
  <updated>{{ updated|iso }}</updated>
  <author><name>Cronograph</name></author>
  <link rel="alternate" type="text/html" href="{{ base }}/schedules/{{ name|segment }}"/>
  {% for brief in briefs %}
  <entry>
    <id>urn:cronograph:run:{{ brief.id }}</id>
    <title type="text">{{ (brief.answer or "")|title_of|shorten(120) }}</title>
    <updated>{{ brief.finished }}</updated>
    <link rel="alternate" type="text/html" href="{{ base }}/runs/{{ brief.id }}"/>
    {% set warnings %}{% for warning in brief.warnings %}<p>Warning: {{ warning.message }}</p>{% endfor %}{% endset %}
    <content type="html">{{ to_html(brief.answer or "") }}{{ warnings|forceescape }}</content>
  </entry>
  {% endfor %}
</feed>
