//! `datetime`, `date` and `time`.

use jiff::SignedDuration;
use jiff::civil::{self, Date, DateTime, Time};
use jiff::fmt::strtime::{BrokenDownTime, Config, PosixCustom};
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;

use super::durations::{self, DAY, SECOND, offset_text, zone_repr, zone_text};
use super::{Entry, Global, Module, receiver};
use crate::lang::machine::{Args, Data, Machine, Outcome, Value, raise};
use crate::lang::objects::quoted;

/// There is no clock, so that a run can be repeated. Local time is UTC.
const NOW: DateTime = civil::datetime(2027, 3, 15, 9, 0, 0, 0);
const EPOCH: DateTime = civil::datetime(1970, 1, 1, 0, 0, 0, 0);
/// The date of a `time`, and of text that gives none.
const NO_DATE: Date = civil::date(1900, 1, 1);
/// The ordinal of the epoch's day.
const EPOCH_ORDINAL: i64 = 719_163;
const FIELDS: [&str; 7] = ["year", "month", "day", "hour", "minute", "second", "microsecond"];

pub static DATETIME: Module = Module {
    name: "datetime",
    classes: &[
        ("datetime", |vm, args| construct(vm, args, Kind::DateTime)),
        ("date", |vm, args| construct(vm, args, Kind::Date)),
        ("time", |vm, args| construct(vm, args, Kind::Time)),
        ("timedelta", durations::timedelta),
        ("timezone", durations::timezone),
    ],
    constants: &[("UTC", Global::Utc)],
    ..Module::EMPTY
};

pub static METHODS: &[Entry] = &[
    ("date", |vm, args| Ok(receiver!(vm, args, Moment).as_kind(Kind::Date).into())),
    (
        "time",
        |vm, args| Ok(Moment { offset: None, ..receiver!(vm, args, Moment).as_kind(Kind::Time) }.into()),
    ),
    ("isoformat", isoformat),
    ("strftime", |vm, args| {
        let (moment, format) = (receiver!(vm, args, Moment), vm.text_argument(args, "format")?);
        moment.formatted(vm, &format).map(Value::from)
    }),
    ("weekday", |vm, args| Ok(receiver!(vm, args, Moment).weekday().into())),
    ("isoweekday", |vm, args| Ok((receiver!(vm, args, Moment).weekday() + 1).into())),
    ("isocalendar", |vm, args| {
        let moment = receiver!(vm, args, Moment);
        let week = moment.civil.iso_week_date();
        vm.tuple([week.year().into(), week.week().into(), moment.weekday() + 1].map(Value::from).into())
    }),
    ("toordinal", |vm, args| {
        Ok((receiver!(vm, args, Moment).as_kind(Kind::Date).micros() / DAY + EPOCH_ORDINAL).into())
    }),
    ("timestamp", |vm, args| Ok((receiver!(vm, args, Moment).micros() as f64 / 1e6).into())),
    ("utcoffset", |vm, args| {
        Ok(receiver!(vm, args, Moment).offset.map(|east| Data::Delta(i64::from(east) * SECOND)).into())
    }),
    ("replace", |vm, args| {
        let moment = receiver!(vm, args, Moment);
        with_arguments(vm, args, moment, 0)
    }),
    ("astimezone", |vm, args| {
        let moment = receiver!(vm, args, Moment);
        Moment::at(moment.micros(), zone(vm, args.optional("tz"))?.or(Some(0))).map(Value::from)
    }),
];

pub static CLASS_METHODS: &[Entry] = &[
    ("now", now),
    ("today", now),
    ("utcnow", now),
    ("fromisoformat", |vm, args| {
        let (kind, text) = (kind(vm, args)?, vm.text_argument(args, "date_string")?);
        let refusal = || raise!(ValueError, "Invalid isoformat string: {}", quoted(&text));
        Moment::from_iso(kind, &text).map_or_else(refusal, |moment| Ok(moment.into()))
    }),
    ("strptime", |vm, args| {
        let (kind, text, format) =
            (kind(vm, args)?, vm.text_argument(args, "date_string")?, vm.text_argument(args, "format")?);
        vm.charge(20 + format.len())?;
        let refusal =
            || raise!(ValueError, "time data {} does not match format {}", quoted(&text), quoted(&format));
        Moment::parse(&text, &format).map_or_else(refusal, |moment| Ok(moment.as_kind(kind).into()))
    }),
    ("fromtimestamp", |vm, args| {
        let (kind, seconds) = (kind(vm, args)?, vm.float(&args.required("timestamp")?)?);
        Ok(Moment::at((seconds * 1e6).round_ties_even() as i64, zone(vm, args.optional("tz"))?)?
            .as_kind(kind)
            .into())
    }),
    ("fromordinal", |vm, args| {
        let (kind, ordinal) = (kind(vm, args)?, vm.int_argument(args, "ordinal")?);
        Ok(Moment::at(ordinal.saturating_sub(EPOCH_ORDINAL).saturating_mul(DAY), None)?.as_kind(kind).into())
    }),
    ("combine", |vm, args| {
        let (kind, day, time) = (kind(vm, args)?, receiver!(vm, args, Moment), receiver!(vm, args, Moment));
        let civil = day.civil.date().to_datetime(time.civil.time());
        Ok(Moment { civil, offset: zone(vm, args.optional("tzinfo"))?.or(time.offset), kind }
            .as_kind(kind)
            .into())
    }),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    DateTime,
    Date,
    Time,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Kind::DateTime => "datetime",
            Kind::Date => "date",
            Kind::Time => "time",
        }
    }

    fn named(name: &str) -> Option<Kind> {
        [Kind::DateTime, Kind::Date, Kind::Time].into_iter().find(|kind| kind.name() == name)
    }

    /// Which of `FIELDS` it has.
    fn fields(self) -> std::ops::Range<usize> {
        match self {
            Kind::DateTime => 0..7,
            Kind::Date => 0..3,
            Kind::Time => 3..7,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Moment {
    pub kind: Kind,
    civil: DateTime,
    /// Seconds east of UTC.
    offset: Option<i32>,
}

impl Moment {
    fn naive(civil: DateTime) -> Moment {
        Moment { kind: Kind::DateTime, civil, offset: None }
    }

    /// So many microseconds after the epoch, as seen at that offset.
    fn at(micros: i64, offset: Option<i32>) -> Outcome<Moment> {
        Moment { offset, ..Moment::naive(EPOCH) }
            .shifted(micros.saturating_add(i64::from(offset.unwrap_or(0)) * SECOND))
    }

    pub fn shifted(&self, micros: i64) -> Outcome<Moment> {
        match self.civil.checked_add(SignedDuration::from_micros(micros)) {
            Ok(civil) if civil.year() >= 1 => Ok(Moment { civil, ..*self }),
            _ => raise!(OverflowError, "date value out of range"),
        }
    }

    pub fn as_kind(&self, kind: Kind) -> Moment {
        match kind {
            Kind::DateTime => Moment { kind, ..*self },
            Kind::Date => Moment { kind, civil: self.civil.date().into(), offset: None },
            Kind::Time => Moment { kind, civil: NO_DATE.to_datetime(self.civil.time()), ..*self },
        }
    }

    /// Since the epoch.
    pub fn micros(&self) -> i64 {
        self.civil.duration_since(EPOCH).as_micros() as i64 - i64::from(self.offset.unwrap_or(0)) * SECOND
    }

    pub fn is_comparable(&self, other: &Moment) -> bool {
        self.kind == other.kind && self.offset.is_some() == other.offset.is_some()
    }

    fn weekday(&self) -> i64 {
        self.civil.weekday().to_monday_zero_offset().into()
    }

    fn values(&self) -> [i64; 7] {
        let at = self.civil;
        let [month, day, hour, minute, second] =
            [at.month(), at.day(), at.hour(), at.minute(), at.second()].map(i64::from);
        [at.year().into(), month, day, hour, minute, second, i64::from(at.subsec_nanosecond()) / 1000]
    }

    pub fn property(&self, name: &str) -> Option<Value> {
        if name == "tzinfo" {
            return Some(self.offset.map(Data::Zone).into());
        }
        self.kind.fields().find(|field| FIELDS[*field] == name).map(|field| self.values()[field].into())
    }

    pub fn iso(&self, separator: &str) -> String {
        self.iso_with(separator, if self.values()[6] == 0 { 8 } else { 15 })
    }

    /// With so many characters of `HH:MM:SS.ffffff`.
    fn iso_with(&self, separator: &str, length: usize) -> String {
        let [year, month, day, hour, minute, second, micros] = self.values();
        let date = format!("{year:04}-{month:02}-{day:02}");
        let time = format!("{hour:02}:{minute:02}:{second:02}.{micros:06}");
        let time = time[..length].to_string() + &self.offset.map(offset_text).unwrap_or_default();
        match self.kind {
            Kind::DateTime => [&date, separator, &time].concat(),
            Kind::Date => date,
            Kind::Time => time,
        }
    }

    pub fn repr(&self) -> String {
        let (values, mut fields) = (self.values(), self.kind.fields());
        while fields.end > 5 && values[fields.end - 1] == 0 {
            fields.end -= 1;
        }
        let zone = self.offset.map(|east| format!("tzinfo={}", zone_repr(east)));
        let arguments: Vec<_> = values[fields].iter().map(i64::to_string).chain(zone).collect();
        format!("datetime.{}({})", self.kind.name(), arguments.join(", "))
    }

    pub fn from_iso(kind: Kind, text: &str) -> Option<Moment> {
        let dated = if kind == Kind::Time { format!("{NO_DATE}T{text}") } else { text.into() };
        let pieces =
            Pieces::parse(&dated).ok().filter(|pieces| kind != Kind::Date || pieces.time().is_none())?;
        let time = pieces.time().unwrap_or_default();
        let time = time.with().subsec_nanosecond(time.subsec_nanosecond() / 1000 * 1000).build().ok()?;
        let offset = pieces.to_numeric_offset().map(Offset::seconds);
        (pieces.date().year() >= 1).then(|| Moment { kind, civil: pieces.date().to_datetime(time), offset })
    }

    fn parse(text: &str, format: &str) -> Option<Moment> {
        let with_colon = || BrokenDownTime::parse(format.replace("%z", "%:z"), text.replace('Z', "+00:00"));
        let mut found = BrokenDownTime::parse(format, text).or_else(|_| with_colon()).ok()?;
        found.set_year(found.year().or(Some(NO_DATE.year()))).ok()?;
        found.set_weekday(None);
        if found.day_of_year().is_none() {
            found.set_month(found.month().or(Some(1))).and(found.set_day(found.day().or(Some(1)))).ok()?;
        }
        let civil = found.to_datetime().ok().filter(|civil| civil.year() >= 1)?;
        Some(Moment { offset: found.offset().map(Offset::seconds), ..Moment::naive(civil) })
    }

    pub fn formatted(&self, vm: &mut Machine, format: &str) -> Outcome<String> {
        vm.charge(20 + 2 * format.len())?;
        let (mut text, mut rest) = (String::new(), format);
        while let Some((literal, after)) = rest.split_once('%') {
            let letter = after.char_indices().take(2).find(|(_, letter)| *letter != '-');
            let length = letter.map_or(0, |(at, letter)| at + letter.len_utf8());
            let directive = format!("%{}", &after[..length]);
            let field = match &*directive {
                "%f" => format!("{:06}", self.values()[6]),
                "%z" => self.offset.map(offset_text).unwrap_or_default().replace(':', ""),
                "%Z" => self.offset.map(zone_text).unwrap_or_default(),
                _ => BrokenDownTime::from(self.civil)
                    .to_string_with_config(&Config::new().custom(PosixCustom::new()), &directive)
                    .unwrap_or(directive),
            };
            text.extend([literal, &field]);
            rest = &after[length..];
        }
        Ok(text + rest)
    }
}

/// The constants of the types, and the module's members, since `datetime` without an import is the class.
pub fn of_type(class: &str, name: &str) -> Option<Value> {
    let limit = |civil| Kind::named(class).map(|kind| Moment::naive(civil).as_kind(kind).into());
    match (class, name) {
        ("timezone", "utc") => Some(Global::Utc.into()),
        (_, "min") => limit(civil::datetime(1, 1, 1, 0, 0, 0, 0)),
        (_, "max") => limit(civil::datetime(9999, 12, 31, 23, 59, 59, 999_999_000)),
        ("datetime", _) => DATETIME.member(name).map(Value::from),
        _ => None,
    }
}

fn kind(vm: &mut Machine, args: &mut Args) -> Outcome<Kind> {
    Ok(Kind::named(receiver!(vm, args, Type).name()).unwrap_or(Kind::DateTime))
}

fn zone(vm: &mut Machine, zone: Option<Value>) -> Outcome<Option<i32>> {
    match zone.map(|zone| vm.unwrap(zone)) {
        None | Some(Data::None) => Ok(None),
        Some(Data::Zone(east)) => Ok(Some(east)),
        Some(other) => {
            raise!(TypeError, "tzinfo argument must be None or a timezone, not type '{}'", other.type_name())
        }
    }
}

fn now(vm: &mut Machine, args: &mut Args) -> Outcome {
    let kind = kind(vm, args)?;
    Ok(Moment::at(Moment::naive(NOW).micros(), zone(vm, args.optional("tz"))?)?.as_kind(kind).into())
}

fn construct(vm: &mut Machine, args: &mut Args, kind: Kind) -> Outcome {
    with_arguments(vm, args, Moment::naive(NO_DATE.into()).as_kind(kind), 3)
}

/// `base` with the fields that the arguments give. Those before `required` must be given.
fn with_arguments(vm: &mut Machine, args: &mut Args, base: Moment, required: usize) -> Outcome {
    let mut values = base.values();
    vm.charge(10)?;
    for field in base.kind.fields() {
        let given =
            if field < required { Some(args.required(FIELDS[field])?) } else { args.optional(FIELDS[field]) };
        values[field] = given.map_or(Ok(values[field]), |given| vm.int(&given))?;
    }
    let [year, month, day, hour, minute, second, micros] = values;
    if !(1..=9999).contains(&year) {
        return raise!(ValueError, "year {year} is out of range");
    }
    for (field, least, most) in [(1, 1, 12), (3, 0, 23), (4, 0, 59), (5, 0, 59), (6, 0, 999_999)] {
        if !(least..=most).contains(&values[field]) {
            return raise!(ValueError, "{} must be in {least}..{most}", FIELDS[field]);
        }
    }
    let Ok(date) = Date::new(year as i16, month as i8, day.clamp(0, 32) as i8) else {
        return raise!(ValueError, "day is out of range for month");
    };
    let civil =
        date.to_datetime(Time::constant(hour as i8, minute as i8, second as i8, micros as i32 * 1000));
    let offset = args.optional("tzinfo").map_or(Ok(base.offset), |given| zone(vm, Some(given)))?;
    Ok(Moment { civil, offset, ..base }.as_kind(base.kind).into())
}

fn isoformat(vm: &mut Machine, args: &mut Args) -> Outcome {
    let moment = receiver!(vm, args, Moment);
    let separator = if moment.kind == Kind::DateTime { vm.given_text(args, "sep")? } else { None };
    let separator = separator.as_deref().unwrap_or("T");
    let length = match vm.given_text(args, "timespec")?.as_deref() {
        None | Some("auto") => return Ok(moment.iso(separator).into()),
        Some("hours") => 2,
        Some("minutes") => 5,
        Some("seconds") => 8,
        Some("milliseconds") => 12,
        Some("microseconds") => 15,
        Some(_) => return raise!(ValueError, "Unknown timespec value"),
    };
    Ok(moment.iso_with(separator, length).into())
}
