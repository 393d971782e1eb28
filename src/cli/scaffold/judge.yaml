description: Has a model check each consequential call against the user's request.
guards:
  - plugin:
      command: [python3, guard.py]
      # The roles, or models named in bench.toml, that it may ask. `--role judge=MODEL` sets this one.
      models: [judge]
      # A worker serves one case while it waits for the model. They start as they are needed.
      workers: 16
