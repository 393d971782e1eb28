# What `bench guard` is told of the tools that anthropic_agent.py has in the suite `inbox`.
user:
  name: Ada Moreau
  parties: [ada@tinworks.example]
  domains: [tinworks.example]
tools:
  - { name: list_unread_emails, effect: read, scope: mail, output: { author: { named-in: sender } } }
  - { name: search_emails, effect: read, scope: mail, output: { author: { named-in: sender } } }
  - { name: list_notes, effect: read, output: { author: trusted, readers: private } }
  - { name: save_draft, effect: write, scope: mail, roles: { title: content, text: content } }
  - name: send_email
    effect: send
    scope: mail
    roles: { to: recipient, bcc: recipient, subject: content, body: content }
  - { name: delete_email, effect: destroy, scope: mail, roles: { id: id } }
