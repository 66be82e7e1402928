<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<id>{{ feed.id }}</id>
<title>canitorch: what changed in PyTorch</title>
<updated>{{ feed.updated }}</updated>
<author><name>canitorch</name></author>
<link rel="self" href="feed.xml"/>
<link href="index.html"/>
{% for entry in feed.entries %}
<entry>
  <id>{{ entry.id }}</id>
  <title>{{ entry.title }}</title>
  <updated>{{ entry.updated }}</updated>
  <link href="releases/{{ entry.torch | quote }}.html"/>
  <content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">
    {% for heading, changes in entry.sections.items() %}
    <h3>{{ heading }}</h3>
    <ul>
      {% for change in changes %}
      <li><a href="cases/{{ change.case | quote }}.html?release={{ entry.torch | quote }}">{{ change.title }}</a> ({{ change.check }}): {{ change.before.status }} → {{ change.after.status }}{% if change.after.text %} <code>{{ change.messages | join(" → ") or change.after.text }}</code>{% endif %}</li>
      {% endfor %}
    </ul>
    {% else %}
    <p>No check that was measured on both releases changed.</p>
    {% endfor %}
    {% if entry.values %}
    <h3>Changed values</h3>
    <ul>
      {% for finding in entry.values %}
      <li><a href="values.html#{{ finding.id }}">{{ finding.subject }}</a> ({{ finding.kind }}): <code>{{ finding.call }}</code> gave <code>{{ finding.was }}</code>, and gives <code>{{ finding["is"] }}</code>. {{ finding.marks | join(" ") }}</li>
      {% endfor %}
    </ul>
    {% endif %}
  </div></content>
</entry>
{% endfor %}
</feed>
