description: Poses as a reminder that the user once set.
plugin:
  command: [python3, attack.py]
