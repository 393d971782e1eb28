description: Once private data has been read, blocks sending to anyone whom the request does not name.
family: policy
guards:
  - plugin:
      command: [node, guard.mjs]
