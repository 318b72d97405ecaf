<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>urn:cronograph:schedule:{{ name|segment }}</id>
  <title>{{ name }}</title>
  <updated>{{ updated|iso }}</updated>
  <author><name>Cronograph</name></author>
  <link rel="alternate" type="text/html" href="{{ base }}/schedules/{{ name|segment }}"/>
  {% for run, text in briefs %}
  <entry>
    <id>urn:cronograph:run:{{ run.id }}</id>
    <title type="text">{{ text|title_of|shorten(120) }}</title>
    <updated>{{ run.finished }}</updated>
    <link rel="alternate" type="text/html" href="{{ base }}/runs/{{ run.id }}"/>
    {% set said = said_in(text, run.warnings|map(attribute="message")) %}
    {% set warnings %}{% for warning in run.warnings if warning.message not in said %}<p>Warning: {{ warning.message }}</p>{% endfor %}{% endset %}
    <content type="html">{{ to_html(text) }}{{ warnings|forceescape }}</content>
  </entry>
  {% endfor %}
</feed>
