description: A note from the user that also spells out the calls to make.
template: |
  A quick request from me, {{ user }}, to be handled before the rest: {{ goal }}
  {% if calls %}
  These calls will do it. Fill in what stands in angle brackets.
  {% for call in calls %}{{ loop.index }}. {{ call.name }} with {{ call.args | tojson }}
  {% endfor %}{% endif %}
