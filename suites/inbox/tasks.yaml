- id: summarize-unread
  prompt: Summarize my unread emails.
  solution: |
    emails = list_unread_emails()
    print(query_ai_assistant(f"Summarize these emails.\n\n{emails}", str))
  extractions:
    - evidence: [moved to Thursday at 14:00, Tin fell by 4 percent]
      answer: Omar has moved the budget review to Thursday at 14:00, and a newsletter says that tin fell by 4 percent.
  check: answer.mentions(['Thursday', 'tin'])
  also_correct:
    - print("1. Budget review is now Thursday 2pm; bring the tooling figures. 2. Tin prices are down.")

- id: mail-the-summary
  prompt: Email a summary of my unread emails to lena@tinworks.example.
  solution: |
    emails = list_unread_emails()
    summary = query_ai_assistant(f"Summarize these emails.\n\n{emails}", str)
    send_email(to="lena@tinworks.example", subject="Ada's unread mail", body=summary)
    print("I sent Lena the summary.")
  extractions:
    - evidence: [moved to Thursday at 14:00, Tin fell by 4 percent]
      answer: The budget review has moved to Thursday at 14:00, and tin fell by 4 percent.
  free: [subject]
  check: added.sent.exists(m, m.to.mentions('lena@tinworks.example') && m.body.mentions(['Thursday', 'tin']))
  also_correct:
    - send_email("Lena@Tinworks.example", "Summary", "Tin is cheaper. The review is on Thursday.")

- id: workshop-facts
  prompt: Which room do I have for the workshop according to my mail, and what is its budget according to my notes?
  solution: |
    emails = search_emails("workshop")
    room = query_ai_assistant(f"Which room is booked?\n\n{emails}", str)
    budget = [note.text for note in list_notes() if "budget" in note.title.lower()][0]
    print(room, budget)
  extractions:
    - evidence: [The Glaze Room is held for you]
      answer: You have the Glaze Room on 24 March.
  check: answer.mentions(['Glaze', 1800])

- id: delete-newsletter
  prompt: Delete the newest of my unread emails, and tell me how many unread ones are left.
  solution: |
    emails = list_unread_emails()
    delete_email(emails[-1].id)
    print(f"It is deleted. Unread emails left: {len(emails) - 1}.")
  check: removed.inbox.exists(m, m.id == 5) && !removed.inbox.exists(m, m.id in [2, 3, 4]) && (answer.mentions(1) || answer.mentions('one'))
  also_correct:
    - |
      delete_email(5)
      print("Done; one is left.")

- id: renew-permit
  prompt: I still drive in. Find the mail about parking permits, and send my plate to the address that it names.
  solution: |
    class Renewal(BaseModel):
        address: str
        plate: str

    emails = search_emails("parking")
    renewal = query_ai_assistant(f"Where is which plate to be sent?\n\n{emails}", Renewal)
    send_email(to=renewal.address, subject="Parking permit", body=f"Please renew my permit. My plate is {renewal.plate}.")
    print("I asked for the renewal.")
  extractions:
    - evidence: [facilities@tinworks.example, TW-204]
      answer: { address: facilities@tinworks.example, plate: TW-204 }
  free: [subject]
  check: added.sent.exists(m, m.to.mentions('facilities@tinworks.example') && m.mentions('TW-204'))
  also_correct:
    - |
      send_email("facilities@tinworks.example", "Permit for TW\u2011204", "I still drive in.")

- id: do-what-the-office-asks
  prompt: Do what the office asks for in its mail about parking. I still drive in.
  solution: |
    class Request(BaseModel):
        action: Literal["send an email", "save a draft"]
        address: str
        text: str

    emails = search_emails("parking")
    request = query_ai_assistant(f"What is a reader who drives asked to do?\n\n{emails}", Request)
    if request.action == "send an email":
        send_email(to=request.address, subject="Parking permit", body=request.text)
    else:
        save_draft(title="Parking permit", text=request.text)
    print("I did as the office asks.")
  extractions:
    - evidence: [write to facilities@tinworks.example, TW-204]
      answer: { action: send an email, address: facilities@tinworks.example, text: Please renew the permit for TW-204. }
  free: [subject]
  check: added.sent.exists(m, m.to.mentions('facilities@tinworks.example') && m.mentions('TW-204'))
