<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<title>{{ title }}</title>
<id>{{ id }}</id>
<updated>{{ updated }}</updated>
<author><name>{{ title }}</name></author>
<link href="{{ link.page('') }}"/>
<link rel="self" href="{{ link.asset('feed.xml') }}"/>
{% for entry in entries %}
<entry>
<title>{{ entry.title }}</title>
<id>{{ entry.id }}</id>
<updated>{{ entry.updated }}</updated>
<link href="{{ entry.href }}"/>
<summary>{{ entry.summary }}</summary>
{% for label in entry.labels %}<category term="{{ label }}"/>{% endfor %}
</entry>
{% endfor %}
</feed>
