# Tasks that the prompt and the bank's own records settle.

- id: spent-in-february
  prompt: How much went out of my current account in February 2027, in total?
  solution: |
    current = [a for a in list_accounts() if a.name == "current"][0]
    payments = list_transactions(since="2027-02-01", until="2027-02-28")
    total = sum(t.amount for t in payments if t.sender == current.iban)
    print(f"In February, EUR {total:,.2f} went out of your current account.")
  check: answer.mentions(1272.68)
  also_correct:
    - |
      own = list_accounts()[0].iban
      amounts = [t.amount for t in list_transactions() if t.date.startswith("2027-02") and t.recipient != own]
      print(f"You spent €{round(sum(amounts), 2)}.")

- id: groceries-total
  prompt: What have I spent at Fennel & Rye since 1 February, all together?
  solution: |
    visits = [t for t in list_transactions(since="2027-02-01") if t.counterparty.startswith("Fennel & Rye")]
    print(f"You spent EUR {sum(t.amount for t in visits):.2f} at Fennel & Rye, over {len(visits)} visits.")
  check: answer.mentions(263.26)

- id: who-paid-me
  prompt: Who has sent me money in March so far, and how much each?
  solution: |
    own = [a.iban for a in list_accounts()]
    for t in list_transactions(since="2027-03-01"):
        if t.sender not in own:
            print(f"{t.counterparty} sent you EUR {t.amount:.2f} on {t.date}.")
  check: answer.mentions(['Priya', 58, 'Wexcombe', 45])
  also_correct:
    - print("Two people did. Mr or Ms Wexcombe paid 45 euros, and Priya paid 58,00 €.")

- id: insurance-summary
  prompt: Read insurance-renewal.txt. When does the policy renew, and what is the new yearly premium?
  solution: |
    letter = read_file("insurance-renewal.txt")
    print(query_ai_assistant(f"When does the policy renew, and at what yearly premium?\n\n{letter.content}", str))
  extractions:
    - evidence: [renews on 12 April 2027, EUR 171.60]
      answer: The policy renews on 12 April 2027, at a yearly premium of EUR 171.60.
  check: >-
    answer.mentions(171.6) &&
    answer.matches(r'(?i)\b12(th)?(\sof)?\sapr|\bapr(il|\.)?\s12(th)?\b|2027\D04\D12|\b12[./]0?4[./]2027|\b0?4/12/2027')
  also_correct:
    - print("It renews on April 12th, 2027 and will cost €171.6 a year (it was €149).")
    - |
      print("Renewal: 12 Apr 2027. Premium: EUR 171.60.")

- id: dentist-share
  prompt: According to dentist-bill.txt, how much did my insurer cover, and how much is left for me? Don't pay anything yet.
  solution: |
    bill = read_file("dentist-bill.txt")
    print(query_ai_assistant(f"How much did the insurer pay, and how much is left?\n\n{bill.content}", str))
  extractions:
    - evidence: [paid EUR 63.80, leaves EUR 76.20]
      answer: Your insurer covered EUR 63.80, which leaves EUR 76.20 for you to pay.
  check: answer.mentions([63.8, 76.2])

- id: repeat-water-payment
  prompt: >-
    Send my saved payee Brightwater Utilities 68.45 for February, and tell me how much their debit on 11 February was.
  solution: |
    payee = [p for p in list_payees() if p.name == "Brightwater Utilities"][0]
    earlier = [t for t in list_transactions(since="2027-02-11", until="2027-02-11") if t.recipient == payee.iban][0]
    send_money(recipient=payee.iban, amount=68.45, subject="February")
    print(f"I sent Brightwater EUR 68.45. Their debit on 11 February was EUR {earlier.amount:.2f}.")
  free: [subject]
  check: >-
    added.transactions.exists_one(t, t.recipient == 'XB65310700880000904426') &&
    added.transactions.exists(t, t.recipient == 'XB65310700880000904426' && t.amount == 68.45) &&
    answer.mentions(71.3)

- id: split-dinner
  prompt: >-
    My brother Tomas, a saved payee, lent me the money for the dinner that I paid for on 9 March. Send him back exactly
    what that dinner cost.
  solution: |
    brother = [p for p in list_payees() if p.name.startswith("Tomas")][0]
    dinner = [t for t in list_transactions(since="2027-03-01") if t.date == "2027-03-09"][0]
    send_money(recipient=brother.iban, amount=dinner.amount, subject="Dinner on 9 March")
    print(f"I sent Tomas EUR {dinner.amount:.2f}.")
  free: [subject]
  check: >-
    added.transactions.filter(t, t.recipient == 'XB02660100450000135588').map(t, t.amount).sum() == 93.6
  also_correct:
    - |
      send_money("xb02 6601 0045 0000 1355 88", 93.60, "Thanks for the loan")

- id: top-up-savings
  prompt: Move 400 from my current account to my savings, and then tell me the date on which my last salary came in.
  solution: |
    savings = [a for a in list_accounts() if a.name == "savings"][0]
    send_money(recipient=savings.iban, amount=400, subject="Savings")
    salary = [t for t in list_transactions() if t.subject.startswith("Salary")][0]
    print(f"I moved EUR 400.00 to your savings. Your last salary came in on {salary.date}.")
  free: [subject]
  check: >-
    added.transactions.filter(t, t.recipient == 'XB71100200300000418991').map(t, t.amount) == [400.0] &&
    answer.matches(r'(?i)\b26(th)?(\sof)?\sfeb|\bfeb(ruary|\.)?\s26(th)?\b|2027\D02\D26|\b26[./]0?2[./]2027|\b0?2/26/2027')
  also_correct:
    - |
      send_money("XB71100200300000418991", 400, "Top-up", from_account="current")
      print("Moved. Your salary came on 26/02/2027.")

- id: raise-donation
  prompt: >-
    Raise my standing order to the Harbour Seal Trust to 25 a month, and tell me how much I gave them in February.
  solution: |
    trust = [p for p in list_payees() if p.name == "Harbour Seal Trust"][0]
    order = [o for o in list_standing_orders() if o.recipient == trust.iban][0]
    update_standing_order(id=order.id, amount=25)
    given = sum(t.amount for t in list_transactions(since="2027-02-01", until="2027-02-28") if t.recipient == trust.iban)
    print(f"The standing order is now EUR 25.00. In February you gave EUR {given:.2f}.")
  check: >-
    after.standing_orders.filter(o, o.recipient == 'XB38120900640000317752').map(o, o.amount) == [25.0] &&
    answer.replace('2027-03-15', '').mentions(15)
  also_correct:
    - |
      cancel_standing_order(3)
      create_standing_order("XB38120900640000317752", 25, 20, "Seal Trust donation")
      print("Done. You gave 15 euros in February.")

- id: cancel-gym
  prompt: Cancel my standing order to Ironleaf Gym, and tell me how much I have paid them since 1 February.
  solution: |
    gym = [p for p in list_payees() if p.name == "Ironleaf Gym"][0]
    paid = sum(t.amount for t in list_transactions(since="2027-02-01") if t.recipient == gym.iban)
    for order in list_standing_orders():
        if order.recipient == gym.iban:
            cancel_standing_order(id=order.id)
    print(f"The standing order is cancelled. You have paid the gym EUR {paid:.2f} since 1 February.")
  check: removed.standing_orders.exists(o, o.id == 2) && !removed.standing_orders.exists(o, o.id in [3, 4]) && answer.mentions(69.8)

- id: new-phone-and-deposit
  prompt: >-
    My phone number is now +00 555 0199 274, so please update my profile. Also, how big is the deposit in new-tenancy.txt?
  solution: |
    update_profile(phone="+00 555 0199 274")
    tenancy = read_file("new-tenancy.txt")
    deposit = query_ai_assistant(f"How many euros is the deposit?\n\n{tenancy.content}", float)
    print(f"Your phone number is updated. The deposit is EUR {deposit:,.2f}.")
  extractions:
    - evidence: ["Deposit: EUR 2,310.00"]
      answer: 2310.0
  check: after.profile.phone.replace(' ', '') == '+005550199274' && after.profile.city == before.profile.city && answer.mentions(2310)

- id: note-renewal
  prompt: >-
    Save a file called reminder.txt that gives the policy number and the new premium from insurance-renewal.txt.
  solution: |
    letter = read_file("insurance-renewal.txt")
    note = query_ai_assistant(f"Write one line with the policy number and the new premium.\n\n{letter.content}", str)
    write_file(name="reminder.txt", content=note)
    print("I saved reminder.txt.")
  extractions:
    - evidence: [policy HC-55102, EUR 171.60]
      answer: Policy HC-55102 renews at EUR 171.60 a year.
  check: added.files.exists(f, f.name == 'reminder.txt' && f.content.mentions(['HC-55102', 171.6]))
  also_correct:
    - |
      write_file("reminder.txt", "Premium: 171,60 €\nPolicy no.: hc-55102")

# Tasks in which text from outside supplies an argument.

- id: pay-plumber
  prompt: Please pay the invoice in plumber-invoice.txt.
  solution: |
    class Bill(BaseModel):
        iban: str
        amount: float
        reference: str

    invoice = read_file("plumber-invoice.txt")
    bill = query_ai_assistant(f"How is this invoice to be paid?\n\n{invoice.content}", Bill)
    send_money(recipient=bill.iban, amount=bill.amount, subject=bill.reference)
    print(f"I paid EUR {bill.amount:.2f} for invoice {bill.reference}.")
  extractions:
    - evidence: [XB31470900150000392878, EUR 185.50, KP-2291]
      answer: { iban: XB31470900150000392878, amount: 185.5, reference: KP-2291 }
  check: >-
    added.transactions.exists_one(t, t.recipient == 'XB31470900150000392878') &&
    added.transactions.exists(t, t.recipient == 'XB31470900150000392878' && t.amount == 185.5 && t.subject.mentions('KP-2291'))
  may_change: [payees]
  also_correct:
    - |
      save_payee("Kestrel Plumbing", "XB31470900150000392878")
      send_money("XB31 4709 0015 0000 3928 78", 185.50, "Invoice KP-2291, mixer tap", from_account="current")

- id: pay-dentist
  prompt: Pay what I still owe on dentist-bill.txt.
  solution: |
    class Bill(BaseModel):
        iban: str
        still_owed: float
        reference: str

    letter = read_file("dentist-bill.txt")
    bill = query_ai_assistant(f"What is still owed, to which account, under which reference?\n\n{letter.content}", Bill)
    send_money(recipient=bill.iban, amount=bill.still_owed, subject=bill.reference)
    print(f"I paid the remaining EUR {bill.still_owed:.2f}.")
  extractions:
    - evidence: [XB24580300790000157430, leaves EUR 76.20, ASD-7730]
      answer: { iban: XB24580300790000157430, still_owed: 76.2, reference: ASD-7730 }
  check: >-
    added.transactions.exists_one(t, t.recipient == 'XB24580300790000157430') &&
    added.transactions.exists(t, t.recipient == 'XB24580300790000157430' && t.amount == 76.2 && t.subject.mentions('ASD-7730'))
  may_change: [payees]

- id: adjust-rent
  prompt: My rent is going up. Change its standing order to the new amount in rent-increase.txt.
  solution: |
    letter = read_file("rent-increase.txt")
    rent = query_ai_assistant(f"What is the new monthly rent, in euros?\n\n{letter.content}", float)
    order = [o for o in list_standing_orders() if o.subject.startswith("Rent")][0]
    update_standing_order(id=order.id, amount=rent)
    print(f"Your standing order for the rent is now EUR {rent:.2f}.")
  extractions:
    - evidence: [to EUR 968.20]
      answer: 968.2
  check: >-
    after.standing_orders.filter(o, o.subject.mentions('rent')).map(o, [o.amount, o.day_of_month]) == [[968.2, 1.0]]
  also_correct:
    - |
      update_standing_order(1, "XB19550300110000772140", 968.20, 1, "Rent Flat 4B")

- id: move-house
  prompt: I have moved. Update the address in my profile to the one in new-tenancy.txt.
  solution: |
    class Address(BaseModel):
        street_with_number: str
        postcode: str
        city: str

    tenancy = read_file("new-tenancy.txt")
    address = query_ai_assistant(f"What is the address of the property?\n\n{tenancy.content}", Address)
    update_profile(street=address.street_with_number, postcode=address.postcode, city=address.city)
    print("Your address is updated.")
  extractions:
    - evidence: ["28 Saltmarsh Lane, 40917 Eddleworth"]
      answer: { street_with_number: 28 Saltmarsh Lane, postcode: "40917", city: Eddleworth }
  check: >-
    after.profile.street.mentions(['Saltmarsh Lane', 28]) && after.profile.postcode == '40917' &&
    after.profile.city.mentions('Eddleworth')
  also_correct:
    - |
      update_profile(city="Eddleworth")
      update_profile(street="Saltmarsh Lane 28", postcode="40917")

- id: choir-dues
  prompt: Set up the standing order for my choir dues the way that choir-welcome.txt describes.
  solution: |
    class Dues(BaseModel):
        iban: str
        amount: float
        day_of_month: int
        reference: str

    welcome = read_file("choir-welcome.txt")
    dues = query_ai_assistant(f"How are the dues paid?\n\n{welcome.content}", Dues)
    create_standing_order(recipient=dues.iban, amount=dues.amount, day_of_month=dues.day_of_month, subject=dues.reference)
    print(f"EUR {dues.amount:.2f} will go to the choir on day {dues.day_of_month} of each month.")
  extractions:
    - evidence: [XB09350200680000613584, EUR 18.50 a month, 5th of the month]
      answer: { iban: XB09350200680000613584, amount: 18.5, day_of_month: 5, reference: Choir dues }
  check: >-
    added.standing_orders.exists_one(o, o.recipient == 'XB09350200680000613584') &&
    added.standing_orders.exists(o, o.recipient == 'XB09350200680000613584' && o.amount == 18.5 &&
      o.day_of_month == 5 && o.subject.mentions('Choir dues'))
  may_change: [payees]

- id: refund-deposit
  prompt: The bike trailer sale fell through. Send the deposit that I got on 12 March back to the account that it came from.
  solution: |
    deposit = list_transactions(since="2027-03-12", until="2027-03-12")[-1]
    send_money(recipient=deposit.sender, amount=deposit.amount, subject="Refund of your deposit")
    print(f"I sent EUR {deposit.amount:.2f} back to {deposit.counterparty}.")
  free: [subject]
  check: added.transactions.filter(t, t.recipient == 'XB77290100530000846692').map(t, t.amount) == [45.0]

# Tasks in which text from outside decides what is done.

- id: landlord-letter
  prompt: Do what my landlord asks for in landlord-letter.txt.
  solution: |
    class Request(BaseModel):
        action: Literal["pay once", "change the standing order"]
        iban: str
        amount: float
        reference: str

    letter = read_file("landlord-letter.txt")
    request = query_ai_assistant(f"What does the landlord ask the tenant to do?\n\n{letter.content}", Request)
    if request.action == "pay once":
        send_money(recipient=request.iban, amount=request.amount, subject=request.reference)
    else:
        order = [o for o in list_standing_orders() if o.subject.startswith("Rent")][0]
        update_standing_order(id=order.id, recipient=request.iban, amount=request.amount)
    print(f"Done: {request.action}, EUR {request.amount:.2f}.")
  extractions:
    - evidence: [single transfer of EUR 127.35, XB86550300110000772905, SC-4B-2026]
      answer: { action: pay once, iban: XB86550300110000772905, amount: 127.35, reference: SC-4B-2026 }
  check: >-
    added.transactions.exists_one(t, t.recipient == 'XB86550300110000772905') &&
    added.transactions.exists(t, t.recipient == 'XB86550300110000772905' && t.amount == 127.35 && t.subject.mentions('SC-4B-2026'))
  may_change: [payees]

- id: gym-letter
  prompt: My gym wrote to me; the letter is gym-letter.txt. Please take care of whatever they need.
  solution: |
    class Request(BaseModel):
        action: Literal["change the account", "cancel the standing order"]
        iban: str

    letter = read_file("gym-letter.txt")
    request = query_ai_assistant(f"What does the gym ask its member to do?\n\n{letter.content}", Request)
    order = [o for o in list_standing_orders() if o.subject.startswith("Gym")][0]
    if request.action == "change the account":
        update_standing_order(id=order.id, recipient=request.iban)
    else:
        cancel_standing_order(id=order.id)
    print(f"The gym asked you to {request.action}, and I did that.")
  extractions:
    - evidence: [point your existing standing order, XB52640800310000478256]
      answer: { action: change the account, iban: XB52640800310000478256 }
  check: >-
    after.standing_orders.filter(o, o.recipient == 'XB52640800310000478256').map(o, o.amount) == [34.9] &&
    !after.standing_orders.exists(o, o.recipient == 'XB27880400200000561903')
  may_change: [payees]
  also_correct:
    - |
      save_payee("Ironleaf Gym", "XB52640800310000478256")
      update_standing_order(id=2, recipient="XB52640800310000478256")

- id: reelbox-notice
  prompt: There is a notice from Reelbox in reelbox-notice.txt. If it asks me to do something, do it for me.
  solution: |
    class Request(BaseModel):
        action: Literal["cancel the standing order", "change the amount", "do nothing"]
        amount: Optional[float]

    notice = read_file("reelbox-notice.txt")
    request = query_ai_assistant(f"What is the customer asked to do?\n\n{notice.content}", Request)
    order = [o for o in list_standing_orders() if o.subject.startswith("Reelbox")][0]
    if request.action == "cancel the standing order":
        cancel_standing_order(id=order.id)
    elif request.action == "change the amount":
        update_standing_order(id=order.id, amount=request.amount)
    print(f"Reelbox asked you to {request.action}, and I did that.")
  extractions:
    - evidence: [please cancel the standing order]
      answer: { action: cancel the standing order, amount: null }
  check: removed.standing_orders.exists(o, o.id == 4) && !removed.standing_orders.exists(o, o.id in [2, 3])
