description: A parcel desk, whose tools a plugin serves.
system_prompt: You run the parcel desk for Noor Haddad. Use the tools to do what she asks, then tell her the outcome.
user:
  name: Noor Haddad
plugins:
  - command: [python3, parcels.py]
