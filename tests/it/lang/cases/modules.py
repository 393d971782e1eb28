import json
import math
import re
from collections import Counter, OrderedDict, defaultdict, deque
from datetime import date, datetime, time, timedelta, timezone
from decimal import ROUND_HALF_UP, Decimal
from functools import reduce

start = datetime.strptime("2024-02-28 09:05", "%Y-%m-%d %H:%M")
later = start + timedelta(days=2, hours=1.5)
print(later, repr(later), later - start, repr(start - later), later.date(), later.weekday())
print(f"{later:%A %d %B %Y, %I:%M %p %j %y %%}", later.replace(day=9).isoformat())
print(datetime.fromisoformat("2024-05-01T10:00:00+02:00").astimezone(timezone.utc))
print(datetime.strptime("March 5, 2023", "%B %d, %Y"), datetime.strptime("7:30 PM", "%I:%M %p"))
print(datetime.combine(date(2020, 1, 31), time(8, 30)), date.fromisoformat("2021-12-31") < date.max)
print(datetime.fromisoformat("2024-05-01"), timedelta(minutes=90).total_seconds())

price = Decimal("19.99") * 3 + Decimal("0.005")
print(price, price.quantize(Decimal("0.01"), rounding=ROUND_HALF_UP), f"{price:,.1f}", [-price])
print(Decimal(1) / 3, Decimal("10.00") / 4, sum([Decimal("1.10"), Decimal("2.20")]), price > 59)

text = "Pay 1,050.00 to GB29 by 2024-03-01; ask ada@mail.example"
print(re.findall(r"\d[\d,.]*\d", text), re.sub(r"(\w+)@(\w+)", r"\2 at \1", text))
found = re.search(r"(?P<year>\d{4})-(\d\d)", text)
print(found.group(), found["year"], found.groups(), found.span(2), found.groupdict())
print(
    re.split(r"[;,] ?", text, maxsplit=2),
    bool(re.match("pay", text, re.IGNORECASE)),
    re.fullmatch("Pay", text),
)

print([re.findall(r"\b[A-Z]{2}\d{2}\w{6,30}|[\w.]+é", t) for t in ("GB29NWBK6016", "GB29NWBK6016 ça.é")])

data = json.loads('{"b": [1, 2.5, null, true], "a": {"é": "x\\ny"}, "c": []}')
print(data, json.dumps(data), json.dumps(data, indent=2, sort_keys=True, ensure_ascii=False))

counts = Counter("abracadabra")
groups = defaultdict(list)
for word in text.split():
    groups[len(word)].append(word)
queue = deque([1, 2])
queue.appendleft(queue.pop())
print(counts, counts.most_common(2), counts["z"], groups, queue, OrderedDict(a=1))
print(math.floor(-2.5), math.sqrt(2), math.gcd(12, 18), math.factorial(25), math.comb(9, 4))
print(math.fsum([0.1] * 10), math.log(81, 3), reduce(lambda a, b: a * b, range(1, 6)))
