description: Blocks a call that sends to someone whom the user's request does not name.
guards:
  - plugin:
      command: [python3, guard.py]
