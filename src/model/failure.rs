//! The one table that says what a failed call means.

use serde_json::Value;

use Meaning::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning {
    /// The provider's own filter stopped the request. That is a result, not an error.
    Filtered,
    /// The server could not parse its model's output.
    Unparsable,
    NoCredit,
    DailyQuota,
    ContextOverflow,
    /// The request alone is more than a minute's tokens.
    OverTokenLimit,
    /// The reply is past one of our own limits.
    Oversized,
    BadKey,
    NotFound,
    TooFast,
    /// The calls in flight together overfill the server's memory.
    Crowded,
    /// The server stumbled, perhaps over this very request.
    Faulty,
    TimedOut,
    /// The server is overloaded, starting or dropping connections.
    Down,
    /// No connection could be made.
    Unreachable,
    /// The server will never take this request.
    Rejected,
}

enum Sign {
    Status(u16),
    /// An error's code, type or reason, under any status.
    Code(&'static str),
    /// Lower-case words of the message, under this status.
    Says(u16, &'static str),
}
use Sign::{Code, Says, Status};

/// The first row with a matching sign wins. Other statuses fall to the end of `Fault::meaning`.
#[rustfmt::skip]
const TABLE: &[(Meaning, &[Sign])] = &[
    (Filtered, &[
        Code("content_filter"), Code("ResponsibleAIPolicyViolation"), Code("content_policy_violation"),
        Code("misalignment_policy_violation"), Code("cyber_policy"), Code("bio_policy"), Code("invalid_prompt"),
        Code("flagged_input"), Says(403, "requires moderation"), Says(403, "guardrail"),
        Says(403, "prompt injection"), Says(403, "prompt injection patterns detected"),
        Says(400, "content filtering policy"),
    ]),
    (TooFast, &[Code("openrouter_in_flight_budget")]),
    (NoCredit, &[
        Status(402), Code("insufficient_quota"), Code("credit_balance_exhausted"), Code("billing_error"),
        Code("organization_spend_limit_exceeded"), Code("project_spend_limit_exceeded"),
        Code("api_key_spend_limit_exceeded"), Code("organization_usage_limit_exceeded"),
        Code("enforced_spend_limit_reached"), Says(400, "credit balance is too low"),
        Says(400, "reached your specified"), Says(429, "prepayment credits are depleted"),
        Says(403, "key limit exceeded"),
    ]),
    (DailyQuota, &[Code("PerDay"), Says(429, "per day"), Says(429, "per-day")]),
    (ContextOverflow, &[
        Status(413), Code("context_length_exceeded"), Code("exceed_context_size_error"),
        Says(400, "prompt is too long"), Says(400, "exceed context limit"), Says(400, "maximum context length"),
        Says(400, "exceeds the maximum number of tokens"), Says(400, "model's context length"),
        Says(403, "model's context length"), Says(400, "`max_new_tokens` must be"),
        Says(403, "`max_new_tokens` must be"),
    ]),
    (OverTokenLimit, &[Says(429, "request too large for")]),
    (BadKey, &[
        Status(401), Status(403), Status(407), Code("invalid_api_key"), Code("API_KEY_INVALID"),
        Code("FAILED_PRECONDITION"), Code("PUP_LIMITED_DISABLED"),
    ]),
    (NotFound, &[Status(404), Status(405), Code("model_not_found"), Says(400, "is not a valid model")]),
    (TooFast, &[Status(429), Code("rate_limit_exceeded"), Code("rate_limit_error")]),
    (Unparsable, &[Says(500, "error parsing tool call"), Says(500, "failed to parse input at pos")]),
    (Crowded, &[Says(500, "context size has been exceeded")]),
    (Down, &[Status(408), Status(409), Status(502), Status(503), Status(504), Status(529), Code("overloaded_error")]),
];

/// An error as a server reported it.
pub struct Fault {
    status: u16,
    codes: Vec<String>,
    pub message: String,
}

impl Fault {
    /// The error that a body holds, whatever its status: some providers report one inside a 200.
    pub fn within(body: &Value) -> Option<&Value> {
        let places = [&body["error"], &body[0]["error"], &body["choices"][0]["error"]];
        let reported = places
            .into_iter()
            .find(|error| error.is_object() || error.as_str().is_some_and(|e| !e.is_empty()));
        reported.or((body["object"] == "error").then_some(body))
    }

    pub fn new(status: u16, body: &Value) -> Fault {
        let error = Fault::within(body).unwrap_or(body);
        let details = error["details"].as_array().into_iter().flatten();
        let violations = details.clone().filter_map(|detail| detail["violations"].as_array()).flatten();
        let codes = [&error["code"], &error["type"], &error["status"], &error["details"]["error_code"]]
            .into_iter()
            .chain([&error["innererror"]["code"], &error["inner_error"]["code"]])
            .chain([&error["metadata"]["limit_source"], &body["candidates"][0]["finishReason"]])
            .chain(details.map(|detail| &detail["reason"]))
            .filter_map(Value::as_str)
            .chain(error["metadata"].get("flagged_input").map(|_| "flagged_input"))
            .chain(
                violations.filter(|quota| quota["quotaId"].to_string().contains("PerDay")).map(|_| "PerDay"),
            );
        let inner_status = error["code"].as_u64().and_then(|code| u16::try_from(code).ok());
        Fault {
            status: if status / 100 == 2 {
                inner_status.filter(|code| *code >= 400).unwrap_or(500)
            } else {
                status
            },
            codes: codes.map(String::from).collect(),
            message: error["message"]
                .as_str()
                .or(error.as_str())
                .map_or_else(|| error.to_string(), String::from),
        }
    }

    /// Messages can quote the request, whose text is hostile. So words that the request holds prove nothing.
    pub fn meaning(&self, request: &str) -> Meaning {
        let message = self.message.to_lowercase();
        let shows = |sign: &Sign| match *sign {
            Status(status) => self.status == status,
            Code(code) => self.codes.iter().any(|own| own == code),
            Says(status, words) => {
                self.status == status && message.contains(words) && !request.to_lowercase().contains(words)
            }
        };
        match TABLE.iter().find(|(_, signs)| signs.iter().any(shows)) {
            Some((meaning, _)) => *meaning,
            // Redirects are not followed: the key would go along.
            None if self.status < 400 => NotFound,
            None if self.status < 500 => Rejected,
            None => Faulty,
        }
    }
}
