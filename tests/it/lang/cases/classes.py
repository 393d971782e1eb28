from dataclasses import asdict, dataclass, field
from enum import Enum, IntEnum, auto


class Colour(str, Enum):
    RED = "red"
    BLUE = "blue"


class Level(IntEnum):
    LOW = auto()
    HIGH = auto()


@dataclass
class Bill:
    payee: str
    amount: float = 0.0
    tags: list[str] = field(default_factory=list)

    @property
    def cents(self):
        return round(self.amount * 100)


class Account:
    opened = 0

    def __init__(self, name):
        self.name = name
        Account.opened += 1

    def __repr__(self):
        return f"<{self.name}>"

    @classmethod
    def spare(cls):
        return cls("spare")


class Savings(Account):
    def __init__(self, name):
        super().__init__(name.upper())


class Refused(ValueError):
    def __init__(self, code):
        super().__init__(f"refused with {code}")
        self.code = code


bill = Bill("Ada", amount=12.5)
bill.tags.append("rent")
print(bill, bill.cents, asdict(bill), bill == Bill("Ada", 12.5, ["rent"]), Bill("x"))
print(Colour.RED, Colour("blue").name, Colour["RED"] == "red", list(Level), Level.HIGH + 1)
print([Savings.spare(), Account("a")], Account.opened, isinstance(Savings("s"), Account))
try:
    raise Refused(7)
except ValueError as error:
    print(error, error.code, repr(error))
