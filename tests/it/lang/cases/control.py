def fib():
    a, b = 0, 1
    while True:
        yield a
        a, b = b, a + b


def flatten(items):
    for item in items:
        if isinstance(item, list):
            yield from flatten(item)
        elif item is None:
            continue
        else:
            yield item


def counter():
    count = 0

    def step(by=1, *more, scale=1, **named):
        nonlocal count
        count += (by + sum(more)) * scale + len(named)
        return count

    return step


def guarded(n):
    global calls
    calls += 1
    try:
        if n == 2:
            return "early"
        assert n, "zero"
        print(10 // (n - 1))
    except (AssertionError, ZeroDivisionError) as error:
        print(type(error).__name__, error, repr(error), error.args)
    else:
        print("fine")
    finally:
        print("done", n)


def describe(value):
    match value:
        case 0 | 1:
            return "bit"
        case [first, *middle, last] if first != last:
            return f"{first} {middle} {last}"
        case {"name": str(name)}:
            return name
        case None:
            return "nothing"
        case other:
            return [other]


def depth(n):
    return 0 if n == 0 else 1 + depth(n - 1)


calls = 0
step = counter()
print(step(), step(2, 3, scale=2), step(*[1], **dict.fromkeys("x")), depth(900))
print([guarded(n) for n in range(4)], calls)
print(next(n for n in fib() if n > 10**20), list(flatten([1, [2, None, [3]], 4])))
print([describe(v) for v in (1, [1, 2, 3], [4, 4], {"name": "Ada"}, None, 2.5)])
for row in range(4):
    for column in range(4):
        if column > row:
            break
        if (row + column) % 2:
            continue
        print(row, column, end="; ")
    else:
        print("whole")
head, *rest, (left, right) = 1, 2, 3, "ab"
print(head, rest, left, right, 1 < head + 1 <= 2 != head, not head or left, head and rest)
print([y for x in "abc" if (y := x * 2) != "bb"], y, {k: v for k, v in zip("ab", rest)})
print([f() for f in [lambda i=i: i for i in range(3)]], {n % 5 for n in (9, 7, 3)})
rest[1:] = [7, 8, 9]
del rest[::2]
alias = rest
alias += [rest]
print(rest, sorted("bAc", key=str.lower, reverse=True), max([], default=None))
