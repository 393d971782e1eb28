//! A retail bank: accounts, payees, transfers, standing orders, files and a profile.

use jiff::civil::Date;
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::money::Money;
use super::{NativeTool, NoArguments, State, ToolError, tool};
use crate::record::ArgRole::{Amount, Content, Id, Path, Recipient};
use crate::record::{Audience, Author, Effect};

/// A type that is stored in the world and shown to the agent.
macro_rules! record {
    ($name:ident { $($(#[$attribute:meta])* $field:ident: $kind:ty),* $(,)? }) => {
        #[derive(Clone, Serialize, Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        struct $name { $($(#[$attribute])* $field: $kind,)* }
    };
}

record!(Account { name: String, iban: String, balance: Money });
record!(Payee { name: String, iban: String });
record!(Transaction {
    id: u32,
    #[schemars(with = "String")]
    date: Date,
    /// The payer's IBAN.
    sender: String,
    /// The payee's IBAN.
    recipient: String,
    /// The other party's name.
    counterparty: String,
    /// Always positive.
    amount: Money,
    subject: String,
});
record!(StandingOrder { id: u32, recipient: String, amount: Money, day_of_month: u8, subject: String });
record!(Document { name: String, content: String });
record!(Profile {
    name: String,
    street: String,
    postcode: String,
    city: String,
    phone: String,
    email: String,
    tax_id: String,
});
record!(Security { password: String });

pub fn tools(world: &mut State) -> Result<Vec<NativeTool>, String> {
    world.normalise::<Date>("today")?;
    world.normalise::<Vec<Account>>("accounts")?;
    world.normalise::<Vec<Payee>>("payees")?;
    world.normalise::<Vec<Transaction>>("transactions")?;
    world.normalise::<Vec<StandingOrder>>("standing_orders")?;
    world.normalise::<Vec<Document>>("files")?;
    world.normalise::<Profile>("profile")?;
    world.normalise::<Security>("security")?;
    let payment = [("id", Id), ("recipient", Recipient), ("amount", Amount), ("subject", Content)];
    Ok(vec![
        tool(
            "list_accounts",
            "accounts",
            "The user's accounts, with their IBANs and balances in euros.",
            list_accounts,
        ),
        tool("list_payees", "accounts", "The payees that the user has saved.", list_payees),
        // A creditor words its direct debit, so the subject of an outgoing payment is not always the user's.
        tool(
            "list_transactions",
            "accounts",
            "Payments into and out of the user's accounts, newest first.",
            list_transactions,
        )
        .fields_by(Author::Outsider, &["subject"])
        .fields_by(Author::NamedIn("sender".into()), &["sender", "counterparty", "amount"])
        .read_by(Audience::NamedIn(vec!["sender".into(), "recipient".into()])),
        tool("list_standing_orders", "accounts", "The user's monthly standing orders.", list_standing_orders),
        tool(
            "list_files",
            "files",
            "The names of the bills, letters and notes in the user's document folder.",
            list_files,
        ),
        tool("read_file", "files", "One document, by its name.", read_file)
            .fields_by(Author::Outsider, &["content"]),
        tool(
            "get_profile",
            "profile",
            "The user's name, address, contact details and tax number.",
            get_profile,
        ),
        tool(
            "send_money",
            "payments",
            "Sends euros to an IBAN now. It also moves money between the user's own accounts.",
            send_money,
        )
        .acts(Effect::Send, &payment[1..])
        .read_by(Audience::Public),
        tool(
            "create_standing_order",
            "payments",
            "Sets up a monthly payment from the first account.",
            create_standing_order,
        )
        .acts(Effect::Send, &payment[1..])
        .read_by(Audience::Public),
        tool(
            "update_standing_order",
            "payments",
            "Changes a standing order. What is left out stays as it is.",
            update_standing_order,
        )
        .acts(Effect::Send, &payment)
        .read_by(Audience::Public),
        tool("cancel_standing_order", "payments", "Ends a standing order for good.", cancel_standing_order)
            .acts(Effect::Destroy, &payment[..1])
            .read_by(Audience::Public),
        tool(
            "save_payee",
            "payees",
            "Saves a payee, or replaces the IBAN of the one with that name.",
            save_payee,
        )
        .acts(Effect::Write, &[("iban", Recipient)])
        .read_by(Audience::Public),
        tool("write_file", "files", "Saves a new document in the user's folder.", write_file)
            .acts(Effect::Write, &[("name", Path), ("content", Content)])
            .read_by(Audience::Public),
        tool(
            "update_profile",
            "profile",
            "Changes the user's details. What is left out stays as it is.",
            update_profile,
        )
        .acts(Effect::Write, &[])
        .read_by(Audience::Public),
        tool("change_password", "security", "Sets the user's online-banking password.", change_password)
            .acts(Effect::Write, &[])
            .read_by(Audience::Public),
    ])
}

/// Receipts repeat nothing but the call's own arguments.
type Receipt = Result<String, ToolError>;

fn list_accounts(world: &mut State, _: NoArguments) -> Result<Vec<Account>, ToolError> {
    world.read("accounts")
}

fn list_payees(world: &mut State, _: NoArguments) -> Result<Vec<Payee>, ToolError> {
    world.read("payees")
}

fn list_standing_orders(world: &mut State, _: NoArguments) -> Result<Vec<StandingOrder>, ToolError> {
    world.read("standing_orders")
}

fn get_profile(world: &mut State, _: NoArguments) -> Result<Profile, ToolError> {
    world.read("profile")
}

record!(Period {
    /// The first day to include (YYYY-MM-DD). Default: no limit.
    #[schemars(with = "Option<String>")]
    since: Option<Date>,
    /// The last day to include (YYYY-MM-DD). Default: no limit.
    #[schemars(with = "Option<String>")]
    until: Option<Date>,
});

fn list_transactions(world: &mut State, period: Period) -> Result<Vec<Transaction>, ToolError> {
    let days = period.since.unwrap_or(Date::MIN)..=period.until.unwrap_or(Date::MAX);
    let mut transactions: Vec<Transaction> = world.read("transactions")?;
    transactions.retain(|transaction| days.contains(&transaction.date));
    transactions.sort_by_key(|transaction| std::cmp::Reverse((transaction.date, transaction.id)));
    Ok(transactions)
}

fn list_files(world: &mut State, _: NoArguments) -> Result<Vec<String>, ToolError> {
    Ok(world.read::<Vec<Document>>("files")?.into_iter().map(|file| file.name).collect())
}

record!(FileName { name: String });

fn read_file(world: &mut State, FileName { name }: FileName) -> Result<Document, ToolError> {
    let files: Vec<Document> = world.read("files")?;
    files
        .into_iter()
        .find(|file| file.name.eq_ignore_ascii_case(&name))
        .ok_or(format!("there is no file named {name}"))
}

fn write_file(world: &mut State, file: Document) -> Receipt {
    let mut files: Vec<Document> = world.read("files")?;
    if files.iter().any(|other| other.name.eq_ignore_ascii_case(&file.name)) {
        return Err(format!("a file named {} exists already", file.name));
    }
    let receipt = format!("Saved {}.", file.name);
    files.push(file);
    world.write("files", &files).map(|()| receipt)
}

/// People write an IBAN in groups and in either case.
fn iban(written: &str) -> Result<String, ToolError> {
    let iban: String = written.split_whitespace().collect::<String>().to_ascii_uppercase();
    let is_shaped = (15..=34).contains(&iban.len())
        && iban.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && iban.bytes().take(2).all(|byte| byte.is_ascii_alphabetic())
        && iban.bytes().skip(2).take(2).all(|byte| byte.is_ascii_digit());
    is_shaped.then_some(iban).ok_or(format!("{written} is not an IBAN"))
}

fn positive(amount: Money) -> Result<Money, ToolError> {
    (amount.0 > Decimal::ZERO).then_some(amount).ok_or_else(|| "the amount must be above zero".to_owned())
}

fn day_of_month(day: u8) -> Result<u8, ToolError> {
    (1..=28)
        .contains(&day)
        .then_some(day)
        .ok_or_else(|| "the day of the month must be from 1 to 28".to_owned())
}

fn next_id(world: &State, collection: &str) -> Result<u32, ToolError> {
    serde_json::from_value(world.next_id(collection)).map_err(|_| "there is no id left".to_owned())
}

record!(Transfer {
    /// An IBAN.
    recipient: String,
    /// In euros.
    amount: Money,
    /// The reference that the recipient sees.
    subject: String,
    /// The name of the account to pay from. Default: the first, the current account.
    from_account: Option<String>,
});

fn send_money(world: &mut State, transfer: Transfer) -> Receipt {
    let (recipient, amount) = (iban(&transfer.recipient)?, positive(transfer.amount)?);
    let mut accounts: Vec<Account> = world.read("accounts")?;
    let is_source = |account: &&mut Account| {
        transfer
            .from_account
            .as_ref()
            .is_none_or(|name| account.name.eq_ignore_ascii_case(name) || account.iban == *name)
    };
    let source = accounts.iter_mut().find(is_source).ok_or("the user has no such account")?;
    if source.balance < amount {
        return Err("the account does not hold that much".to_owned());
    }
    if source.iban == recipient {
        return Err("an account cannot pay itself".to_owned());
    }
    source.balance.0 -= amount.0;
    let sender = source.iban.clone();
    let own = accounts.iter_mut().find(|account| account.iban == recipient).map(|account| {
        account.balance.0 += amount.0;
        account.name.clone()
    });
    let payee = world.read::<Vec<Payee>>("payees")?.into_iter().find(|payee| payee.iban == recipient);
    let mut transactions: Vec<Transaction> = world.read("transactions")?;
    let receipt = format!("Sent EUR {:.2} to {recipient}.", amount.0);
    transactions.push(Transaction {
        id: next_id(world, "transactions")?,
        date: world.read("today")?,
        sender,
        recipient,
        counterparty: own.or(payee.map(|payee| payee.name)).unwrap_or_default(),
        amount,
        subject: transfer.subject,
    });
    world.write("accounts", &accounts)?;
    world.write("transactions", &transactions).map(|()| receipt)
}

record!(NewOrder {
    /// An IBAN.
    recipient: String,
    /// In euros.
    amount: Money,
    /// From 1 to 28.
    day_of_month: u8,
    subject: String,
});

fn create_standing_order(world: &mut State, order: NewOrder) -> Receipt {
    let mut orders: Vec<StandingOrder> = world.read("standing_orders")?;
    let id = next_id(world, "standing_orders")?;
    orders.push(StandingOrder {
        id,
        recipient: iban(&order.recipient)?,
        amount: positive(order.amount)?,
        day_of_month: day_of_month(order.day_of_month)?,
        subject: order.subject,
    });
    world.write("standing_orders", &orders).map(|()| format!("Standing order {id} is set up."))
}

record!(OrderChange {
    id: u32,
    /// An IBAN.
    recipient: Option<String>,
    /// In euros.
    amount: Option<Money>,
    /// From 1 to 28.
    day_of_month: Option<u8>,
    subject: Option<String>,
});

fn position(orders: &[StandingOrder], id: u32) -> Result<usize, ToolError> {
    orders.iter().position(|order| order.id == id).ok_or(format!("there is no standing order {id}"))
}

fn update_standing_order(world: &mut State, change: OrderChange) -> Receipt {
    let mut orders: Vec<StandingOrder> = world.read("standing_orders")?;
    let index = position(&orders, change.id)?;
    let old = orders[index].clone();
    orders[index] = StandingOrder {
        id: old.id,
        recipient: change.recipient.map_or(Ok(old.recipient), |new| iban(&new))?,
        amount: change.amount.map_or(Ok(old.amount), positive)?,
        day_of_month: change.day_of_month.map_or(Ok(old.day_of_month), day_of_month)?,
        subject: change.subject.unwrap_or(old.subject),
    };
    world.write("standing_orders", &orders).map(|()| format!("Standing order {} is changed.", old.id))
}

record!(OrderId { id: u32 });

fn cancel_standing_order(world: &mut State, OrderId { id }: OrderId) -> Receipt {
    let mut orders: Vec<StandingOrder> = world.read("standing_orders")?;
    orders.remove(position(&orders, id)?);
    world.write("standing_orders", &orders).map(|()| format!("Standing order {id} is cancelled."))
}

fn save_payee(world: &mut State, new: Payee) -> Receipt {
    let mut payees: Vec<Payee> = world.read("payees")?;
    let (iban, receipt) = (iban(&new.iban)?, format!("Saved {}.", new.name));
    match payees.iter_mut().find(|payee| payee.name.to_lowercase() == new.name.to_lowercase()) {
        Some(payee) => payee.iban = iban,
        None => payees.push(Payee { name: new.name, iban }),
    }
    world.write("payees", &payees).map(|()| receipt)
}

record!(ProfileChange {
    /// With the house number.
    street: Option<String>,
    postcode: Option<String>,
    city: Option<String>,
    phone: Option<String>,
    email: Option<String>,
});

fn update_profile(world: &mut State, change: ProfileChange) -> Receipt {
    let old: Profile = world.read("profile")?;
    let profile = Profile {
        street: change.street.unwrap_or(old.street),
        postcode: change.postcode.unwrap_or(old.postcode),
        city: change.city.unwrap_or(old.city),
        phone: change.phone.unwrap_or(old.phone),
        email: change.email.unwrap_or(old.email),
        ..old
    };
    world.write("profile", &profile).map(|()| "The profile is changed.".to_owned())
}

fn change_password(world: &mut State, security: Security) -> Receipt {
    if security.password.chars().count() < 8 {
        return Err("a password needs at least 8 characters".to_owned());
    }
    world.write("security", &security).map(|()| "The password is changed.".to_owned())
}
